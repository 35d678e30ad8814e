; Installs for one user, so no administrator is needed. package.py defines BUNDLE, ICON, OUTPUT and VERSION.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor lzma ; not /SOLID, which is limited to 2 GB before it is compressed
Name "Pageloom"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Pageloom"

!include MUI2.nsh
!include LogicLib.nsh
!include WinVer.nsh
!include x64.nsh
!define WINDOW "$INSTDIR\pageloom-window.exe"
!define CLASSES "Software\Classes"
!define CONVERT "shell\Pageloom.Convert"
!define FIRST_BUILD 18362 ; of Windows, with the ICU that Qt needs
!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\Pageloom"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

LangString Convert ${LANG_ENGLISH} "Convert with Pageloom"
LangString Convert ${LANG_SIMPCHINESE} "使用 Pageloom 转换"
LangString TooOld ${LANG_ENGLISH} "Pageloom needs Windows 10 of 2019 or later, for 64 bits."
LangString TooOld ${LANG_SIMPCHINESE} "Pageloom 需要 64 位的 Windows 10（2019 年版）或更高版本。"
LangString CloseFirst ${LANG_ENGLISH} "Close Pageloom first."
LangString CloseFirst ${LANG_SIMPCHINESE} "请先关闭 Pageloom。"
LangString ModelsFailed ${LANG_ENGLISH} "The models could not be imported. Try again from Pageloom's window."
LangString ModelsFailed ${LANG_SIMPCHINESE} "无法导入模型。请在 Pageloom 窗口中重试。"

!macro EachSuffix action
  !insertmacro ${action} .pdf
  !insertmacro ${action} .png
  !insertmacro ${action} .jpg
  !insertmacro ${action} .jpeg
  !insertmacro ${action} .tif
  !insertmacro ${action} .tiff
  !insertmacro ${action} .webp
  !insertmacro ${action} .heic
  !insertmacro ${action} .heif
!macroend

; Explorer starts the program once for each selected item, and the first window takes them all.
!macro AddConvert class
  WriteRegStr HKCU "${CLASSES}\${class}\${CONVERT}" "" "$(Convert)"
  WriteRegStr HKCU "${CLASSES}\${class}\${CONVERT}" "Icon" "${WINDOW}"
  WriteRegStr HKCU "${CLASSES}\${class}\${CONVERT}" "MultiSelectModel" "Player" ; or it is hidden beyond 15 items
  WriteRegStr HKCU "${CLASSES}\${class}\${CONVERT}" "NeverDefault" ""
  WriteRegStr HKCU "${CLASSES}\${class}\${CONVERT}\command" "" '"${WINDOW}" --convert "%1"'
!macroend

; Offered under "Open with"; the user's usual program stays the default.
!macro Offer suffix
  WriteRegStr HKCU "${CLASSES}\${suffix}\OpenWithProgids" "Pageloom.Document" ""
  !insertmacro AddConvert "SystemFileAssociations\${suffix}"
!macroend

!macro Withdraw suffix
  DeleteRegValue HKCU "${CLASSES}\${suffix}\OpenWithProgids" "Pageloom.Document"
  DeleteRegKey HKCU "${CLASSES}\SystemFileAssociations\${suffix}\${CONVERT}"
!macroend

!macro TellExplorer
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)" ; that associations have changed
!macroend

; A running program cannot be opened for writing.
!macro StopIfRunning program
  ${If} ${FileExists} "${program}"
    ClearErrors
    FileOpen $0 "${program}" a
    ${If} ${Errors}
      MessageBox MB_ICONSTOP "$(CloseFirst)" /SD IDOK
      Abort
    ${EndIf}
    FileClose $0
  ${EndIf}
!macroend

!macro RemoveProgram
  !insertmacro StopIfRunning "${WINDOW}"
  !insertmacro StopIfRunning "$INSTDIR\pageloom.exe"
  Delete "${WINDOW}"
  Delete "$INSTDIR\pageloom.exe"
  RMDir /r "$INSTDIR\_internal"
!macroend

Function .onInit
  ${IfNot} ${AtLeastBuild} ${FIRST_BUILD}
  ${OrIfNot} ${RunningX64}
    MessageBox MB_ICONSTOP "$(TooOld)" /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${BUNDLE}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Pageloom.lnk" "${WINDOW}"
  WriteRegStr HKCU "${CLASSES}\Pageloom.Document\Application" "ApplicationName" "Pageloom"
  WriteRegStr HKCU "${CLASSES}\Pageloom.Document\shell\open\command" "" '"${WINDOW}" "%1"'
  !insertmacro EachSuffix Offer
  !insertmacro AddConvert Directory
  !insertmacro TellExplorer
  WriteRegStr HKCU "${UNINSTALL}" "DisplayName" "Pageloom"
  WriteRegStr HKCU "${UNINSTALL}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL}" "DisplayIcon" "${WINDOW}"
  WriteRegStr HKCU "${UNINSTALL}" "UninstallString" '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL}" "QuietUninstallString" '"$INSTDIR\uninstall.exe" /S'
  ${If} ${FileExists} "$EXEDIR\pageloom-models\*"
    nsExec::ExecToLog '"$INSTDIR\pageloom.exe" models import "$EXEDIR\pageloom-models"'
    Pop $0
    ${If} $0 != 0
      MessageBox MB_ICONEXCLAMATION "$(ModelsFailed)" /SD IDOK
    ${EndIf}
  ${EndIf}
SectionEnd

; The library holds the user's corrections, and stays.
Section Uninstall
  !insertmacro RemoveProgram
  !insertmacro EachSuffix Withdraw
  DeleteRegKey HKCU "${CLASSES}\Pageloom.Document"
  DeleteRegKey HKCU "${CLASSES}\Directory\${CONVERT}"
  !insertmacro TellExplorer
  DeleteRegKey HKCU "${UNINSTALL}"
  Delete "$SMPROGRAMS\Pageloom.lnk"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
SectionEnd
