; Installs for one user, so no administrator is needed. package.py defines BUNDLE, ICON, OUTPUT and VERSION.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
Name "Pageloom"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Pageloom"

!include MUI2.nsh
!include LogicLib.nsh
!define WINDOW "$INSTDIR\pageloom-window.exe"
!define CLASSES "Software\Classes"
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
!macroend

; Offered under "Open with"; the user's usual program stays the default.
!macro Offer suffix
  WriteRegStr HKCU "${CLASSES}\${suffix}\OpenWithProgids" "Pageloom.Document" ""
!macroend

!macro Withdraw suffix
  DeleteRegValue HKCU "${CLASSES}\${suffix}\OpenWithProgids" "Pageloom.Document"
!macroend

; A running program cannot be deleted, which tells us to stop before its libraries go.
!macro RemoveProgram
  ClearErrors
  Delete "$INSTDIR\pageloom*.exe"
  ${If} ${Errors}
    MessageBox MB_ICONSTOP "$(CloseFirst)" /SD IDOK
    Abort
  ${EndIf}
  RMDir /r "$INSTDIR\_internal"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${BUNDLE}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Pageloom.lnk" "${WINDOW}"
  WriteRegStr HKCU "${CLASSES}\Pageloom.Document\Application" "ApplicationName" "Pageloom"
  WriteRegStr HKCU "${CLASSES}\Pageloom.Document\shell\open\command" "" '"${WINDOW}" "%1"'
  !insertmacro EachSuffix Offer
  WriteRegStr HKCU "${UNINSTALL}" "DisplayName" "Pageloom"
  WriteRegStr HKCU "${UNINSTALL}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL}" "DisplayIcon" "${WINDOW}"
  WriteRegStr HKCU "${UNINSTALL}" "UninstallString" '"$INSTDIR\uninstall.exe"'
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
  DeleteRegKey HKCU "${UNINSTALL}"
  Delete "$SMPROGRAMS\Pageloom.lnk"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
SectionEnd
