<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="en">
<context>
    <name>AlikeDialog</name>
    <message numerus="yes">
        <source>Change %n Heading(s)</source>
        <translation>
            <numerusform>Change %n Heading</numerusform>
            <numerusform>Change %n Headings</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>AlikeOffer</name>
    <message numerus="yes">
        <source>Same style: %n would change…</source>
        <translation>
            <numerusform>Same style: %n would change…</numerusform>
            <numerusform>Same style: %n would change…</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Same numbering: %n would change…</source>
        <translation>
            <numerusform>Same numbering: %n would change…</numerusform>
            <numerusform>Same numbering: %n would change…</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>BatchSummary</name>
    <message numerus="yes">
        <source>%n file(s) converted.</source>
        <translation>
            <numerusform>%n file converted.</numerusform>
            <numerusform>%n files converted.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n file(s) read, with nothing written.</source>
        <translation>
            <numerusform>%n file read, with nothing written.</numerusform>
            <numerusform>%n files read, with nothing written.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n need(s) a look.</source>
        <translation>
            <numerusform>%n needs a look.</numerusform>
            <numerusform>%n need a look.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n failed.</source>
        <translation>
            <numerusform>%n failed.</numerusform>
            <numerusform>%n failed.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n paused.</source>
        <translation>
            <numerusform>%n paused.</numerusform>
            <numerusform>%n paused.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>DocumentScreen</name>
    <message numerus="yes">
        <source>%n correction(s) did not fit the new reading. None was thrown away.</source>
        <translation>
            <numerusform>%n correction did not fit the new reading. None was thrown away.</numerusform>
            <numerusform>%n corrections did not fit the new reading. None was thrown away.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>ExportDialog</name>
    <message numerus="yes">
        <source>The %n selected</source>
        <translation>
            <numerusform>The %n selected</numerusform>
            <numerusform>The %n selected</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>All %n in the list</source>
        <translation>
            <numerusform>All %n in the list</numerusform>
            <numerusform>All %n in the list</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n document(s)</source>
        <translation>
            <numerusform>%n document</numerusform>
            <numerusform>%n documents</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>FindBar</name>
    <message numerus="yes">
        <source>%n replaced</source>
        <translation>
            <numerusform>%n replaced</numerusform>
            <numerusform>%n replaced</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>Hits</name>
    <message numerus="yes">
        <source>%n passage(s) found</source>
        <translation>
            <numerusform>%n passage found</numerusform>
            <numerusform>%n passages found</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>LibraryScreen</name>
    <message numerus="yes">
        <source>%n document(s) could be read better now. Corrections carry over, and the earlier reading can be brought back.</source>
        <translation>
            <numerusform>%n document could be read better now. Corrections carry over, and the earlier reading can be brought back.</numerusform>
            <numerusform>%n documents could be read better now. Corrections carry over, and the earlier reading can be brought back.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n to go</source>
        <translation>
            <numerusform>%n to go</numerusform>
            <numerusform>%n to go</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Remove %n document(s) from the library? Text and corrections are erased for good. Originals and exports stay.</source>
        <translation>
            <numerusform>Remove %n document from the library? Text and corrections are erased for good. Originals and exports stay.</numerusform>
            <numerusform>Remove %n documents from the library? Text and corrections are erased for good. Originals and exports stay.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>MainWindow</name>
    <message numerus="yes">
        <source>%n document(s) exported to {}</source>
        <translation>
            <numerusform>%n document exported to {}</numerusform>
            <numerusform>%n documents exported to {}</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n file(s) added to the queue.</source>
        <translation>
            <numerusform>%n file added to the queue.</numerusform>
            <numerusform>%n files added to the queue.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n other file(s) skipped.</source>
        <translation>
            <numerusform>%n other file skipped.</numerusform>
            <numerusform>%n other files skipped.</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n file(s) or folder(s) could not be added.</source>
        <translation>
            <numerusform>%n file or folder could not be added.</numerusform>
            <numerusform>%n files or folders could not be added.</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>Repairs</name>
    <message numerus="yes">
        <source>Give %n table(s) these column lines? Pages: {}</source>
        <translation>
            <numerusform>Give %n table these column lines? Page: {}</numerusform>
            <numerusform>Give %n tables these column lines? Pages: {}</numerusform>
        </translation>
    </message>
</context>
</TS>
