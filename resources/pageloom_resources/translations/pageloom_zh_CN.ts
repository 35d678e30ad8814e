<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
<context>
    <name>Adding</name>
    <message>
        <source>&amp;Add Files…</source>
        <translation>添加文件(&amp;A)…</translation>
    </message>
    <message>
        <source>Add &amp;Folder…</source>
        <translation>添加文件夹(&amp;F)…</translation>
    </message>
    <message>
        <source>Try the &amp;Sample</source>
        <translation>试用示例(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;Convert or Watch a Folder…</source>
        <translation>转换或监视文件夹(&amp;C)…</translation>
    </message>
    <message>
        <source>Stop &amp;Watching</source>
        <translation>停止监视(&amp;W)</translation>
    </message>
    <message>
        <source>&amp;Import Another Tool&apos;s Result…</source>
        <translation>导入其他工具的结果(&amp;I)…</translation>
    </message>
</context>
<context>
    <name>AlikeDialog</name>
    <message>
        <source>Apply to Similar Headings</source>
        <translation>应用到同类标题</translation>
    </message>
    <message>
        <source>Apply</source>
        <translation>应用</translation>
    </message>
    <message>
        <source>The same style of type</source>
        <translation>字体样式相同</translation>
    </message>
    <message>
        <source>The same numbering pattern</source>
        <translation>编号格式相同</translation>
    </message>
    <message>
        <source>Make them</source>
        <translation>设为</translation>
    </message>
    <message>
        <source>Plain text</source>
        <translation>正文</translation>
    </message>
    <message>
        <source>Level {}</source>
        <translation>{} 级</translation>
    </message>
    <message>
        <source>Also short lines that are not headings yet</source>
        <translation>包括尚未设为标题的短行</translation>
    </message>
    <message>
        <source>Headings that will change</source>
        <translation>将更改的标题</translation>
    </message>
    <message>
        <source>Headings like “{}”</source>
        <translation>与“{}”同类的标题</translation>
    </message>
    <message>
        <source>Text</source>
        <translation>正文</translation>
    </message>
    <message numerus="yes">
        <source>Change %n Heading(s)</source>
        <translation>
            <numerusform>更改 %n 个标题</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>AlikeOffer</name>
    <message>
        <source>Make others like it level {} too?</source>
        <translation>将同类标题也设为 {} 级？</translation>
    </message>
    <message>
        <source>Make others like it plain text too?</source>
        <translation>将同类标题也设为正文？</translation>
    </message>
    <message numerus="yes">
        <source>Same style: %n would change…</source>
        <translation>
            <numerusform>样式相同：将更改 %n 个…</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Same numbering: %n would change…</source>
        <translation>
            <numerusform>编号相同：将更改 %n 个…</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>Banner</name>
    <message>
        <source>Dismiss</source>
        <translation>关闭</translation>
    </message>
</context>
<context>
    <name>BatchSummary</name>
    <message numerus="yes">
        <source>%n file(s) converted.</source>
        <translation>
            <numerusform>已转换 %n 个文件。</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n file(s) read, with nothing written.</source>
        <translation>
            <numerusform>已识别 %n 个文件，未生成输出。</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n need(s) a look.</source>
        <translation>
            <numerusform>%n 个需要查看。</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n failed.</source>
        <translation>
            <numerusform>%n 个失败。</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n paused.</source>
        <translation>
            <numerusform>%n 个已暂停。</numerusform>
        </translation>
    </message>
    <message>
        <source>Look at the First</source>
        <translation>查看第一个</translation>
    </message>
    <message>
        <source>Write Unprotected…</source>
        <translation>生成无保护副本…</translation>
    </message>
    <message>
        <source>Update the Files</source>
        <translation>更新文件</translation>
    </message>
    <message>
        <source>Show What Failed</source>
        <translation>显示失败的文件</translation>
    </message>
    <message>
        <source>Show the Folder</source>
        <translation>打开文件夹</translation>
    </message>
</context>
<context>
    <name>Boxes</name>
    <message>
        <source>This Is a &amp;Table</source>
        <translation>这是表格(&amp;T)</translation>
    </message>
    <message>
        <source>This Is Te&amp;xt</source>
        <translation>这是文字(&amp;X)</translation>
    </message>
    <message>
        <source>This Is a &amp;Picture</source>
        <translation>这是图片(&amp;P)</translation>
    </message>
    <message>
        <source>&amp;Recognise It Again</source>
        <translation>重新识别(&amp;R)</translation>
    </message>
    <message>
        <source>No text has been read there. Have it recognised first.</source>
        <translation>该处尚未读出文字。请先进行识别。</translation>
    </message>
    <message>
        <source>Reading the box again…</source>
        <translation>正在重新识别所选区域…</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
</context>
<context>
    <name>ChecksPanel</name>
    <message>
        <source>Checks</source>
        <translation>核对项</translation>
    </message>
    <message>
        <source>The total adds up</source>
        <translation>合计无误</translation>
    </message>
    <message>
        <source>Quantity times price is the amount</source>
        <translation>数量乘以单价等于金额</translation>
    </message>
    <message>
        <source>The balance follows from the entries</source>
        <translation>余额与各笔收支相符</translation>
    </message>
    <message>
        <source>The IBAN&apos;s check digits are right</source>
        <translation>IBAN 的校验位正确</translation>
    </message>
</context>
<context>
    <name>Clashes</name>
    <message>
        <source>Some of these files exist already. Keep both, or replace them?</source>
        <translation>目标位置已有同名文件。保留两者，还是替换？</translation>
    </message>
    <message>
        <source>&amp;Keep Both</source>
        <translation>保留两者(&amp;K)</translation>
    </message>
    <message>
        <source>&amp;Replace</source>
        <translation>替换(&amp;R)</translation>
    </message>
    <message>
        <source>&amp;Skip These</source>
        <translation>跳过这些(&amp;S)</translation>
    </message>
</context>
<context>
    <name>Corrections</name>
    <message>
        <source>&amp;Promote</source>
        <translation>升级(&amp;P)</translation>
    </message>
    <message>
        <source>&amp;Demote</source>
        <translation>降级(&amp;D)</translation>
    </message>
    <message>
        <source>Make a &amp;Heading</source>
        <translation>设为标题(&amp;H)</translation>
    </message>
    <message>
        <source>Make Plain &amp;Text</source>
        <translation>设为正文(&amp;T)</translation>
    </message>
    <message>
        <source>Apply to &amp;Similar Headings…</source>
        <translation>应用到同类标题(&amp;S)…</translation>
    </message>
    <message>
        <source>Heading &amp;Level</source>
        <translation>标题级别(&amp;L)</translation>
    </message>
    <message>
        <source>Level {}</source>
        <translation>{} 级</translation>
    </message>
    <message>
        <source>&amp;Edit…</source>
        <translation>编辑(&amp;E)…</translation>
    </message>
    <message>
        <source>&amp;Copy</source>
        <translation>复制(&amp;C)</translation>
    </message>
    <message>
        <source>Change the &amp;Kind</source>
        <translation>更改类型(&amp;K)</translation>
    </message>
    <message>
        <source>Move E&amp;arlier</source>
        <translation>前移(&amp;A)</translation>
    </message>
    <message>
        <source>Move Late&amp;r</source>
        <translation>后移(&amp;R)</translation>
    </message>
    <message>
        <source>&amp;Join to the Previous Paragraph</source>
        <translation>与上一段合并(&amp;J)</translation>
    </message>
    <message>
        <source>Spl&amp;it</source>
        <translation>拆分(&amp;I)</translation>
    </message>
    <message>
        <source>Li&amp;nk as a Caption To</source>
        <translation>作为题注关联到(&amp;N)</translation>
    </message>
    <message>
        <source>Leave &amp;Out</source>
        <translation>排除(&amp;O)</translation>
    </message>
    <message>
        <source>Restore to the Te&amp;xt</source>
        <translation>恢复到正文(&amp;X)</translation>
    </message>
    <message>
        <source>Read A&amp;gain</source>
        <translation>重新识别(&amp;G)</translation>
    </message>
    <message>
        <source>This Is a Ta&amp;ble</source>
        <translation>这是表格(&amp;B)</translation>
    </message>
    <message>
        <source>This Is Te&amp;xt</source>
        <translation>这是文字(&amp;X)</translation>
    </message>
    <message>
        <source>This Is a Pict&amp;ure</source>
        <translation>这是图片(&amp;U)</translation>
    </message>
    <message>
        <source>There is no text before it to join it to.</source>
        <translation>前面没有可以合并的文字。</translation>
    </message>
    <message>
        <source>Nothing</source>
        <translation>不关联</translation>
    </message>
</context>
<context>
    <name>Crop</name>
    <message>
        <source>The page cannot be shown</source>
        <translation>无法显示此页</translation>
    </message>
</context>
<context>
    <name>DeliveryForm</name>
    <message>
        <source>Save in</source>
        <translation>保存到</translation>
    </message>
    <message>
        <source>Choose at least one format.</source>
        <translation>请至少选择一种格式。</translation>
    </message>
    <message>
        <source>Give the full path of a folder to save in.</source>
        <translation>请输入保存文件夹的完整路径。</translation>
    </message>
</context>
<context>
    <name>DocumentScreen</name>
    <message>
        <source>Views</source>
        <translation>视图</translation>
    </message>
    <message>
        <source>Structure</source>
        <translation>结构</translation>
    </message>
    <message>
        <source>Tables</source>
        <translation>表格</translation>
    </message>
    <message>
        <source>Review</source>
        <translation>校对</translation>
    </message>
    <message>
        <source>History</source>
        <translation>历史</translation>
    </message>
    <message>
        <source>&amp;Undo</source>
        <translation>撤销(&amp;U)</translation>
    </message>
    <message>
        <source>&amp;Redo</source>
        <translation>重做(&amp;R)</translation>
    </message>
    <message>
        <source>&amp;Find…</source>
        <translation>查找(&amp;F)…</translation>
    </message>
    <message>
        <source>Re&amp;place…</source>
        <translation>替换(&amp;P)…</translation>
    </message>
    <message>
        <source>&amp;Next Finding</source>
        <translation>下一个疑点(&amp;N)</translation>
    </message>
    <message>
        <source>{} of {} pages are read.</source>
        <translation>已识别 {} 页，共 {} 页。</translation>
    </message>
    <message>
        <source>The original needs its password to be shown.</source>
        <translation>需要密码才能显示原件。</translation>
    </message>
    <message>
        <source>Enter the Password…</source>
        <translation>输入密码…</translation>
    </message>
    <message>
        <source>The original has moved or changed, so its pages cannot be shown. Your corrections are safe.</source>
        <translation>原件已移动或更改，无法显示页面。您的修改仍完好保存。</translation>
    </message>
    <message>
        <source>Find the Original…</source>
        <translation>查找原件…</translation>
    </message>
    <message>
        <source>Retry</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>Reading has been stopped.</source>
        <translation>识别已停止。</translation>
    </message>
    <message>
        <source>Resume</source>
        <translation>继续</translation>
    </message>
    <message>
        <source>Heading levels and page breaks are worked out after the last page.</source>
        <translation>识别完最后一页后才会确定级别与合并。</translation>
    </message>
    <message numerus="yes">
        <source>%n correction(s) did not fit the new reading. None was thrown away.</source>
        <translation>
            <numerusform>有 %n 处修改与新的识别结果不符，均已保留。</numerusform>
        </translation>
    </message>
    <message>
        <source>Show</source>
        <translation>查看</translation>
    </message>
    <message>
        <source>The models are taking a second look. Pages that you correct stay as they are.</source>
        <translation>模型正在复核。您更正过的页面会保持不变。</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
</context>
<context>
    <name>DropFormatsDialog</name>
    <message>
        <source>Formats for Dropped Files</source>
        <translation>拖入后生成的文件</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>保存</translation>
    </message>
</context>
<context>
    <name>DropOptions</name>
    <message>
        <source>Searchable PDF</source>
        <translation>可搜索的 PDF</translation>
    </message>
    <message>
        <source>Where the files go</source>
        <translation>文件的保存位置</translation>
    </message>
    <message>
        <source>Convert to</source>
        <translation>转换为</translation>
    </message>
    <message>
        <source>No files are saved</source>
        <translation>不生成文件</translation>
    </message>
    <message>
        <source>More…</source>
        <translation>更多…</translation>
    </message>
    <message>
        <source>Beside each original</source>
        <translation>保存在原件旁边</translation>
    </message>
    <message>
        <source>In “{}”</source>
        <translation>保存到“{}”</translation>
    </message>
    <message>
        <source>In another folder…</source>
        <translation>保存到其他文件夹…</translation>
    </message>
    <message>
        <source>Documents are only read, for you to correct. You can export them later.</source>
        <translation>只识别文档，供您校对。以后仍可导出。</translation>
    </message>
    <message>
        <source>Lease</source>
        <translation>租约</translation>
    </message>
    <message>
        <source>{original} gives {names} in the same folder. No file of yours is replaced.</source>
        <translation>{original} 会在同一文件夹中生成 {names}。不会替换您的任何文件。</translation>
    </message>
    <message>
        <source>{original} gives {names} in {folder}, where a dropped folder keeps its name. No file of yours is replaced.</source>
        <translation>{original} 会在 {folder} 中生成 {names}，拖入的文件夹在其中保留原名。不会替换您的任何文件。</translation>
    </message>
</context>
<context>
    <name>Engine</name>
    <message>
        <source>Page {page} could not be read: {cause}.</source>
        <translation>第 {page} 页无法识别：{cause}。</translation>
    </message>
    <message>
        <source>Page {page} could not be read in full: {cause}.</source>
        <translation>第 {page} 页未能完整识别：{cause}。</translation>
    </message>
    <message>
        <source>its data is damaged ({detail})</source>
        <translation>该页数据已损坏（{detail}）</translation>
    </message>
    <message>
        <source>the result does not have it</source>
        <translation>导入的结果中没有这一页</translation>
    </message>
    <message>
        <source>This text could not be read and is kept as a picture; it may be handwriting, or in an unknown script.</source>
        <translation>这段文字无法识别，已保留为图片；它可能是手写内容，或是未知的文字。</translation>
    </message>
    <message>
        <source>The PDF does not say which character {sign} is.</source>
        <translation>PDF 未注明 {sign} 是什么字符。</translation>
    </message>
    <message>
        <source>The model and the built-in reader divide this table differently; the model&apos;s is used.</source>
        <translation>模型与内置识别器对此表格的划分不同；已采用模型的结果。</translation>
    </message>
    <message>
        <source>Only the model could read this, so it was not cross-checked.</source>
        <translation>此处只有模型能够识别，因此未经交叉核对。</translation>
    </message>
    <message>
        <source>OvisOCR2 could not read this ({cause}); the built-in reading is used.</source>
        <translation>OvisOCR2 无法识别此处（{cause}），已采用内置识别结果。</translation>
    </message>
    <message>
        <source>MinerU-Popo failed at {question} ({cause}); the rules decided.</source>
        <translation>MinerU-Popo 未能完成{question}（{cause}），已改由规则判断。</translation>
    </message>
    <message>
        <source>MinerU-Popo and the rules differ on {subject}; Popo&apos;s answer is used.</source>
        <translation>MinerU-Popo 与规则对{subject}的判断不同，已采用 Popo 的结果。</translation>
    </message>
    <message>
        <source>The file holds text here that does not show on the page. It was left out.</source>
        <translation>此处有页面上看不到的文字，已略去。</translation>
    </message>
    <message>
        <source>The text stored in the PDF has a different digit here; the printed one is used.</source>
        <translation>PDF 在此处记录的数字与印出的不同；已采用印出的数字。</translation>
    </message>
    <message>
        <source>The text stored in the PDF has a different letter here; the printed one is used.</source>
        <translation>此处 PDF 内含的字母与印出的不同；已采用印出的字母。</translation>
    </message>
    <message>
        <source>The imported result and the built-in reader differ here; the result&apos;s number is used.</source>
        <translation>导入的结果与内置识别器在此处不一致；已采用导入结果中的数字。</translation>
    </message>
    <message>
        <source>This word has a hyphen at the end of a line. It was kept; check that it belongs to the word.</source>
        <translation>此词在行末有连字符，已予保留；请核对它是否属于该词。</translation>
    </message>
    <message>
        <source>These words have a hyphen at the end of a line, which was taken out. Check that none needs it.</source>
        <translation>这些词在行末的连字符已被去掉。请核对是否有词需要保留连字符。</translation>
    </message>
    <message>
        <source>This text has vowel marks, which are often lost or misread on a scan.</source>
        <translation>这段文字带有元音符号，扫描件中的元音符号常被遗漏或误识。</translation>
    </message>
    <message>
        <source>This seems to be struck through; check which characters are.</source>
        <translation>此处似有删除线；请核对划掉了哪些字。</translation>
    </message>
    <message>
        <source>The PDF has attachments, which were not converted: {names}.</source>
        <translation>此 PDF 带有附件，未作转换：{names}。</translation>
    </message>
    <message>
        <source>This form can be shown only by an XFA viewer. Its answers are listed without its layout.</source>
        <translation>此表单只能用 XFA 阅读器显示。已列出其填写内容，不含版式。</translation>
    </message>
    <message>
        <source>These words are printed here, but are not in the result.</source>
        <translation>此处印有这些字词，但结果中没有。</translation>
    </message>
    <message>
        <source>These words are in the result more often than they are printed.</source>
        <translation>这些字词在结果中出现的次数多于页面上印出的次数。</translation>
    </message>
    <message>
        <source>Something that looks like text is printed here, but nothing was read from it.</source>
        <translation>此处印有像是文字的内容，但未能识别出任何文字。</translation>
    </message>
    <message>
        <source>This was left out as a page header or footer, but its numbers appear nowhere else.</source>
        <translation>此行被当作页眉页脚略去，但其中的数字在结果的其他地方都没有出现。</translation>
    </message>
    <message>
        <source>The first row here was left out as a repeated header, but it differs from the header.</source>
        <translation>此处第一行被当作重复的表头略去，但它与表头不同。</translation>
    </message>
    <message>
        <source>Text that is printed side by side was read across. Check what belongs together.</source>
        <translation>并排印出的文字被横向连读了。请核对哪些内容应在一起。</translation>
    </message>
    <message>
        <source>These figures are printed in a column, but were not read as a table.</source>
        <translation>这些数字排成一列，但未被识别为表格。</translation>
    </message>
    <message>
        <source>It is unclear where some rows or columns of this table begin and end.</source>
        <translation>无法确定此表格某些行或列的起止位置。</translation>
    </message>
    <message>
        <source>It is unclear which value goes with which label here.</source>
        <translation>无法确定此处各个值对应哪个标签。</translation>
    </message>
    <message>
        <source>This has lines like a table, but was not read as one.</source>
        <translation>此处的线条像是表格，但未被识别为表格。</translation>
    </message>
    <message>
        <source>These headings are side by side. Check that what is under each stays with it.</source>
        <translation>这些标题并排排列。请核对各标题下的内容是否跟对了标题。</translation>
    </message>
    <message>
        <source>This was kept as a figure, but it is mostly text, perhaps a table or a form.</source>
        <translation>此处被保留为插图，但其中主要是文字，可能是表格或表单。</translation>
    </message>
    <message>
        <source>This table has columns with nothing in them. It may be several tables, or a form.</source>
        <translation>此表格有完全空白的列，可能是几个表格或一份表单。</translation>
    </message>
    <message>
        <source>This page could not be checked against its print: {cause}.</source>
        <translation>未能对照页面核对此页：{cause}。</translation>
    </message>
    <message>
        <source>This cell seems to hold several rows.</source>
        <translation>此单元格似乎包含多行。</translation>
    </message>
    <message>
        <source>This cell seems to hold several columns.</source>
        <translation>此单元格似乎包含多列。</translation>
    </message>
    <message>
        <source>A line of text runs across the edge of a column here. Check that it is whole.</source>
        <translation>此处有一行文字跨过了列的边界。请核对它是否完整。</translation>
    </message>
    <message>
        <source>This row seems to be the rest of the row above it.</source>
        <translation>此行似乎是上一行的延续。</translation>
    </message>
    <message>
        <source>These seem to name the table&apos;s rows or columns, but were read apart from it.</source>
        <translation>这些文字似乎是表格的行名或列名，但被识别在表格之外。</translation>
    </message>
    <message>
        <source>This seems to belong to a row of the table beside it, but was read after the table.</source>
        <translation>这似乎属于旁边表格的某一行，却排在了表格之后。</translation>
    </message>
    <message>
        <source>The columns of this part do not match those of the table that it was joined to.</source>
        <translation>这一部分的列与它所接续的表格不一致。</translation>
    </message>
    <message>
        <source>This is numbered and styled like the heading “{heading}”, but has another level.</source>
        <translation>此处的编号和字体与标题“{heading}”相同，但级别不同。</translation>
    </message>
    <message>
        <source>On this scan the sizes of the headings leave their levels unclear. Compare this with “{heading}”.</source>
        <translation>此扫描件中标题的字号不足以确定级别。请与“{heading}”比较。</translation>
    </message>
    <message>
        <source>The figures add up to {expected}, but the total is {printed}.</source>
        <translation>各项相加为 {expected}，但合计是 {printed}。</translation>
    </message>
    <message>
        <source>In this row, {first} times {second} is {expected}, but the amount is {printed}.</source>
        <translation>此行中 {first} 乘以 {second} 为 {expected}，但金额是 {printed}。</translation>
    </message>
    <message>
        <source>The entries lead to a balance of {expected} here, but it is {printed}.</source>
        <translation>按各笔记录，此处余额应为 {expected}，但印出的是 {printed}。</translation>
    </message>
    <message>
        <source>The check digits of this IBAN do not fit; one of its characters is wrong.</source>
        <translation>此 IBAN 的校验位不符；其中有字符有误。</translation>
    </message>
    <message>
        <source>The document does not show whether its decimal mark is a point or a comma. In Excel such an amount stays text, which a sum leaves out.</source>
        <translation>无法从文档判断小数点是点还是逗号。这类金额在 Excel 中仍为文本，求和时不会计入。</translation>
    </message>
    <message>
        <source>The table does not show whether this credit or debit is added or taken off. In Excel it stays text, which a sum leaves out.</source>
        <translation>无法从表格判断这笔贷记或借记应加还是应减。它在 Excel 中仍为文本，求和时不会计入。</translation>
    </message>
    <message>
        <source>This column could hold decimals, or days with their months. In Excel it stays text, which a sum leaves out.</source>
        <translation>这一列可能是小数，也可能是日和月。它在 Excel 中仍为文本，求和时不会计入。</translation>
    </message>
    <message>
        <source>This stands among amounts, but cannot be read as one number. In Excel it stays text, which a sum leaves out.</source>
        <translation>此处位于金额之中，但无法读作一个数字。它在 Excel 中仍为文本，求和时不会计入。</translation>
    </message>
    <message>
        <source>title level analysis up to page {page}</source>
        <translation>截至第 {page} 页的标题层级分析</translation>
    </message>
    <message>
        <source>truncation detection up to page {page}</source>
        <translation>截至第 {page} 页的段落截断检测</translation>
    </message>
    <message>
        <source>image-text correlation analysis up to page {page}</source>
        <translation>截至第 {page} 页的图文关联分析</translation>
    </message>
    <message>
        <source>joining this table to the one before</source>
        <translation>此表与前一表格的合并</translation>
    </message>
    <message>
        <source>this heading</source>
        <translation>此标题</translation>
    </message>
    <message>
        <source>this paragraph&apos;s end</source>
        <translation>此段落的结尾</translation>
    </message>
    <message>
        <source>this table</source>
        <translation>此表格</translation>
    </message>
    <message>
        <source>where this belongs</source>
        <translation>此处内容的归属</translation>
    </message>
    <message>
        <source>not a heading</source>
        <translation>不是标题</translation>
    </message>
    <message>
        <source>under {heading}</source>
        <translation>位于“{heading}”之下</translation>
    </message>
    <message>
        <source>at the top</source>
        <translation>位于最高层级</translation>
    </message>
    <message>
        <source>goes on</source>
        <translation>未完，接下文</translation>
    </message>
    <message>
        <source>ends here</source>
        <translation>到此结束</translation>
    </message>
    <message>
        <source>nowhere</source>
        <translation>无归属</translation>
    </message>
    <message>
        <source>a new table</source>
        <translation>新表格</translation>
    </message>
    <message>
        <source>continued</source>
        <translation>续表</translation>
    </message>
    <message>
        <source>continued, cut in column {columns}</source>
        <translation>续表，第 {columns} 列被截断</translation>
    </message>
    <message>
        <source>the reply was cut short</source>
        <translation>回答被截断</translation>
    </message>
    <message>
        <source>the reply went into a loop</source>
        <translation>回答陷入循环</translation>
    </message>
    <message>
        <source>it was cancelled</source>
        <translation>已取消</translation>
    </message>
    <message>
        <source>the reply was empty</source>
        <translation>回答为空</translation>
    </message>
    <message>
        <source>the reply has nothing to do with the page</source>
        <translation>回答与页面无关</translation>
    </message>
    <message>
        <source>the model was guessing</source>
        <translation>模型只是在猜测</translation>
    </message>
    <message>
        <source>its reply could not be processed: {detail}</source>
        <translation>无法处理其回答：{detail}</translation>
    </message>
    <message>
        <source>the reply is not in the expected form</source>
        <translation>回答的格式不符合要求</translation>
    </message>
    <message>
        <source>its answer fails a check that the built-in one passes</source>
        <translation>其结果未通过检查，而内置结果通过了</translation>
    </message>
    <message>
        <source>it gave one title two levels</source>
        <translation>它给同一标题定了两个层级</translation>
    </message>
    <message>
        <source>it answered for too few titles</source>
        <translation>它回答的标题太少</translation>
    </message>
    <message>
        <source>it named a block that was not asked about</source>
        <translation>它提到了未被询问的内容块</translation>
    </message>
    <message>
        <source>cannot be opened: {cause}</source>
        <translation>无法打开：{cause}</translation>
    </message>
    <message>
        <source>the file changed while it was being opened</source>
        <translation>文件在打开过程中发生了变化</translation>
    </message>
    <message>
        <source>the image is truncated or damaged ({detail})</source>
        <translation>图片不完整或已损坏（{detail}）</translation>
    </message>
    <message>
        <source>the PDF is a portfolio, and none of its files can be read: {names}</source>
        <translation>此 PDF 是文件包，其中的文件都无法读取：{names}</translation>
    </message>
    <message>
        <source>the PDF is an XFA form whose data is damaged ({detail})</source>
        <translation>此 PDF 是 XFA 表单，其数据已损坏（{detail}）</translation>
    </message>
    <message>
        <source>the PDF is an XFA form with no answers in it; print it to a PDF from Adobe Reader</source>
        <translation>此 PDF 是未填写的 XFA 表单；请在 Adobe Reader 中将其打印为 PDF</translation>
    </message>
    <message>
        <source>the original is no longer at {path}</source>
        <translation>原件已不在 {path}</translation>
    </message>
    <message>
        <source>the file at {path} has changed since it was read</source>
        <translation>{path} 在识别之后已被更改</translation>
    </message>
    <message>
        <source>there is no page {page}: the last is {last}</source>
        <translation>没有第 {page} 页，最后一页是第 {last} 页</translation>
    </message>
    <message>
        <source>cannot be listed: {cause}</source>
        <translation>无法列出其中的文件：{cause}</translation>
    </message>
    <message>
        <source>the file has over {limit:,} bytes, which is the limit</source>
        <translation>文件超过了 {limit:,} 字节的上限</translation>
    </message>
    <message>
        <source>the file has over {limit:,} pages, which is the limit</source>
        <translation>文件超过了 {limit:,} 页的上限</translation>
    </message>
    <message>
        <source>the image has over {limit:,} pixels, which is the limit</source>
        <translation>图片超过了 {limit:,} 像素的上限</translation>
    </message>
    <message>
        <source>a picture on it has over {limit:,} pixels, which is the limit</source>
        <translation>页面上的一张图片超过了 {limit:,} 像素的上限</translation>
    </message>
    <message>
        <source>a table has over {limit:,} cells, which is the limit</source>
        <translation>一个表格超过了 {limit:,} 个单元格的上限</translation>
    </message>
    <message>
        <source>not a result of MinerU, PaddleOCR-VL, GLM-OCR, Dolphin or MonkeyOCR: {cause}</source>
        <translation>不是 MinerU、PaddleOCR-VL、GLM-OCR、Dolphin 或 MonkeyOCR 的结果：{cause}</translation>
    </message>
    <message>
        <source>{name} is not valid JSON ({detail})</source>
        <translation>{name} 不是有效的 JSON（{detail}）</translation>
    </message>
    <message>
        <source>its fields are {fields}</source>
        <translation>它的字段是 {fields}</translation>
    </message>
    <message>
        <source>it has no pages or blocks</source>
        <translation>其中没有页面或内容块</translation>
    </message>
    <message>
        <source>it looks like a result of {tool}, but the field {field} is missing</source>
        <translation>看起来是 {tool} 的结果，但缺少字段 {field}</translation>
    </message>
    <message>
        <source>it looks like a result of {tool}, but a field has the wrong form ({detail})</source>
        <translation>看起来是 {tool} 的结果，但有字段格式不对（{detail}）</translation>
    </message>
    <message>
        <source>it looks like a result of {tool}, but its pages are missing or numbered twice</source>
        <translation>看起来是 {tool} 的结果，但页面缺失或页码重复</translation>
    </message>
    <message>
        <source>MinerU&apos;s second content list is not read; import the _middle.json beside it</source>
        <translation>不支持 MinerU 的第二种内容列表，请导入同一文件夹中的 _middle.json</translation>
    </message>
    <message>
        <source>this file of MinerU&apos;s holds raw detections; import the middle JSON beside it</source>
        <translation>这个 MinerU 文件只有原始检测结果，请导入同一文件夹中的 middle JSON</translation>
    </message>
    <message>
        <source>the result has {pages} pages, but {name} only {found}</source>
        <translation>结果有 {pages} 页，但 {name} 只有 {found} 页</translation>
    </message>
    <message>
        <source>MinerU-Popo needs to see the pages; give the original with --pdf</source>
        <translation>MinerU-Popo 需要查看页面，请同时提供原件</translation>
    </message>
    <message>
        <source>a PDF copy needs the original; import the result again with --pdf</source>
        <translation>生成 PDF 副本需要原件，请连同原件重新导入该结果</translation>
    </message>
    <message>
        <source>a file that Pageloom wrote</source>
        <translation>Pageloom 生成的文件</translation>
    </message>
    <message>
        <source>unchanged since it was converted</source>
        <translation>转换之后没有变化</translation>
    </message>
    <message>
        <source>{cause} {count} more failed too.</source>
        <translation>{cause}另有 {count} 页也未能识别。</translation>
    </message>
    <message>
        <source>differs from the reading in the library, which &apos;export&apos; writes; --keep replaces that</source>
        <translation>与文档库中的识别结果不同，而导出使用的是文档库中的结果</translation>
    </message>
    <message>
        <source>read by an older version of the reader</source>
        <translation>由旧版识别器识别</translation>
    </message>
    <message>
        <source>only the built-in result is there, since the models failed: {cause}</source>
        <translation>模型运行失败，因此只有内置结果：{cause}</translation>
    </message>
    <message>
        <source>read while a model was down</source>
        <translation>识别时模型不可用</translation>
    </message>
    <message>
        <source>read without {model}</source>
        <translation>识别时未使用 {model}</translation>
    </message>
    <message>
        <source>{cause}; &apos;pageloom library reread&apos; reads it again</source>
        <translation>{cause}，可以重新识别</translation>
    </message>
    <message>
        <source>the worker process crashed ({cause})</source>
        <translation>工作进程崩溃（{cause}）</translation>
    </message>
    <message>
        <source>{signal}, perhaps for lack of memory</source>
        <translation>{signal}，可能是内存不足</translation>
    </message>
    <message>
        <source>status {status}</source>
        <translation>状态码 {status}</translation>
    </message>
    <message>
        <source>stopped after {seconds:g} seconds without progress</source>
        <translation>{seconds:g} 秒内没有进展，已停止</translation>
    </message>
    <message>
        <source>{cause} last time; --again retries it</source>
        <translation>上次{cause}</translation>
    </message>
    <message>
        <source>unexpected failure ({detail})</source>
        <translation>意外错误（{detail}）</translation>
    </message>
    <message>
        <source>cannot write {path}: {cause}</source>
        <translation>无法写入 {path}：{cause}</translation>
    </message>
    <message>
        <source>it is a folder</source>
        <translation>这是一个文件夹</translation>
    </message>
    <message>
        <source>it is the original; choose another folder</source>
        <translation>这是原件，请另选一个文件夹</translation>
    </message>
    <message>
        <source>{path} is not a folder</source>
        <translation>{path} 不是文件夹</translation>
    </message>
    <message>
        <source>it is open in another program</source>
        <translation>它已在其他程序中打开</translation>
    </message>
    <message>
        <source>{cause}; it may be open in another program</source>
        <translation>{cause}；它可能已在其他程序中打开</translation>
    </message>
    <message>
        <source>{path} exists and was not written by Pageloom</source>
        <translation>{path} 已存在，且不是 Pageloom 生成的</translation>
    </message>
    <message>
        <source>{path} has been changed since Pageloom wrote it</source>
        <translation>{path} 在 Pageloom 生成之后已被修改</translation>
    </message>
    <message>
        <source>{path} was made from another document</source>
        <translation>{path} 是由另一个文档生成的</translation>
    </message>
    <message>
        <source>{path} exists already</source>
        <translation>{path} 已存在</translation>
    </message>
    <message>
        <source>{cause}, and was left as it is</source>
        <translation>{cause}，已保持原样</translation>
    </message>
    <message>
        <source>the original is protected, and no copy without its protection was written</source>
        <translation>原件受密码保护，未生成无保护的副本</translation>
    </message>
    <message>
        <source>{cause}; use --overwrite to replace it</source>
        <translation>{cause}；可用 --overwrite 替换</translation>
    </message>
    <message>
        <source>The original is digitally signed. This copy is not: a signature holds only for the original.</source>
        <translation>原件带有数字签名，此副本没有：签名只对原件有效。</translation>
    </message>
    <message>
        <source>the digital signature of the original is not in the PDF copy</source>
        <translation>PDF 副本中没有原件的数字签名</translation>
    </message>
    <message>
        <source>{first}; {second}</source>
        <translation>{first}；{second}</translation>
    </message>
    <message>
        <source>written as {name}, since the usual name belongs to another document or to other pages</source>
        <translation>已写为 {name}，因为常用的文件名属于另一份文档或其他页面</translation>
    </message>
    <message>
        <source>a table cell has over {limit:,} characters, which XLSX cannot hold</source>
        <translation>有单元格超过 {limit:,} 个字符，XLSX 无法容纳</translation>
    </message>
    <message>
        <source>a sheet would have over {rows:,} rows or {columns:,} columns, which XLSX cannot hold</source>
        <translation>工作表将超过 {rows:,} 行或 {columns:,} 列，XLSX 无法容纳</translation>
    </message>
    <message>
        <source>no PDF/A copy was written, since {cause}</source>
        <translation>没有生成 PDF/A 副本，因为{cause}</translation>
    </message>
    <message>
        <source>the original is encrypted, which PDF/A does not allow</source>
        <translation>原件已加密，而 PDF/A 不允许加密</translation>
    </message>
    <message>
        <source>a page is larger or smaller than PDF/A allows</source>
        <translation>有页面的尺寸超出 PDF/A 允许的范围</translation>
    </message>
    <message>
        <source>the original holds a number, name or text that is longer than PDF/A allows</source>
        <translation>原件中有数字、名称或文本超过 PDF/A 允许的长度</translation>
    </message>
    <message>
        <source>in the PDF/A copy these pages are searchable pictures, since their fonts or graphics do not meet the standard: {pages}</source>
        <translation>以下页面的字体或图形不符合标准，在 PDF/A 副本中保存为可搜索的图片：{pages}</translation>
    </message>
    <message>
        <source>the attachments and media of the original are not in the PDF/A copy</source>
        <translation>PDF/A 副本不含原件的附件和多媒体内容</translation>
    </message>
    <message>
        <source>no workbook was written, since no table and no labelled value was found</source>
        <translation>未找到表格或带标签的值，因此没有生成工作簿</translation>
    </message>
    <message>
        <source>unknown format {name!r}; choose from {choices}</source>
        <translation>未知格式 {name!r}，可选：{choices}</translation>
    </message>
    <message>
        <source>{name!r} is not the code of a language that can be read; choose from {choices}</source>
        <translation>{name!r} 不是可识别语言的代码；请从 {choices} 中选择</translation>
    </message>
    <message>
        <source>{name} must be one of {choices}</source>
        <translation>{name} 必须是以下之一：{choices}</translation>
    </message>
    <message>
        <source>{name} must be {expected}, not {found}</source>
        <translation>{name} 必须是{expected}，而不是 {found}</translation>
    </message>
    <message>
        <source>{text!r} is not a page or a range; write pages like 1-5,9 or 12-</source>
        <translation>{text!r} 不是页码或页码范围，请写成 1-5,9 或 12-</translation>
    </message>
    <message>
        <source>{text!r} selects no page; pages count upwards from 1</source>
        <translation>{text!r} 未选中任何页面，页码从 1 开始递增</translation>
    </message>
    <message>
        <source>the workbook needs a name, such as statements.xlsx</source>
        <translation>工作簿需要一个名称，例如 statements.xlsx</translation>
    </message>
    <message>
        <source>--to needs -o DIR</source>
        <translation>--to 需要与 -o DIR 一起使用</translation>
    </message>
    <message>
        <source>there is no screen for the window; &apos;pageloom --help&apos; lists the commands</source>
        <translation>没有可显示窗口的屏幕；pageloom --help 可列出命令</translation>
    </message>
    <message>
        <source>Pageloom is open already, but does not answer</source>
        <translation>Pageloom 已在运行，但没有响应</translation>
    </message>
    <message>
        <source>the library {path} cannot be created: {cause}</source>
        <translation>无法创建文档库 {path}：{cause}</translation>
    </message>
    <message>
        <source>the library {path} cannot be used: {detail}</source>
        <translation>无法使用文档库 {path}：{detail}</translation>
    </message>
    <message>
        <source>the library cannot be written: {detail}</source>
        <translation>无法写入文档库：{detail}</translation>
    </message>
    <message>
        <source>the library has format {version}, from a newer Pageloom; upgrade to open it</source>
        <translation>文档库的格式为 {version}，来自更新版本的 Pageloom，请升级后再打开</translation>
    </message>
    <message>
        <source>the library is empty; add documents in the window, or with &apos;convert --keep&apos;</source>
        <translation>文档库为空，请在窗口中添加文档</translation>
    </message>
    <message>
        <source>{name} is not in the library; &apos;pageloom library list&apos; shows what is</source>
        <translation>文档库中没有 {name}</translation>
    </message>
    <message>
        <source>{name} could be any of the numbers {numbers}</source>
        <translation>{name} 可能是以下任一编号：{numbers}</translation>
    </message>
    <message>
        <source>{name} has no such reading; &apos;pageloom library readings&apos; shows those that it has</source>
        <translation>{name} 没有这次识别结果</translation>
    </message>
    <message>
        <source>The summary model</source>
        <translation>摘要模型</translation>
    </message>
    <message>
        <source>{subject}: {cause}</source>
        <translation>{subject}：{cause}</translation>
    </message>
    <message>
        <source>{subject} ({causes})</source>
        <translation>{subject}（{causes}）</translation>
    </message>
    <message>
        <source>{choice} was asked for</source>
        <translation>已指定使用 {choice}</translation>
    </message>
    <message>
        <source>not installed; run &apos;pageloom models download {name}&apos;, or &apos;pageloom models import FOLDER&apos;</source>
        <translation>尚未安装，请在“模型”中下载或导入 {name}</translation>
    </message>
    <message>
        <source>not installed; run &apos;pageloom models import --summary FOLDER&apos;</source>
        <translation>尚未安装，请在“模型”中导入</translation>
    </message>
    <message>
        <source>{model} is installed but not used: {cause}.</source>
        <translation>{model} 已安装但未被使用：{cause}。</translation>
    </message>
    <message>
        <source>no runtime can run it</source>
        <translation>没有能运行它的运行时</translation>
    </message>
    <message>
        <source>no GPU can take it</source>
        <translation>没有能容纳它的 GPU</translation>
    </message>
    <message>
        <source>too little memory is free</source>
        <translation>可用内存不足</translation>
    </message>
    <message>
        <source>the server at {host}</source>
        <translation>位于 {host} 的服务器</translation>
    </message>
    <message>
        <source>{runtime} on the {device}</source>
        <translation>{device} 上的 {runtime}</translation>
    </message>
    <message>
        <source>Looking for a GPU failed ({cause}). Going on with the CPU.</source>
        <translation>查找 GPU 失败（{cause}）。改用 CPU 继续。</translation>
    </message>
    <message>
        <source>integrated GPU</source>
        <translation>集成显卡</translation>
    </message>
    <message>
        <source>its address was given</source>
        <translation>已指定其地址</translation>
    </message>
    <message>
        <source>not installed (the extra &apos;{extra}&apos;)</source>
        <translation>未安装（附加组件 {extra}）</translation>
    </message>
    <message>
        <source>needs {form} weights</source>
        <translation>需要 {form} 权重</translation>
    </message>
    <message>
        <source>it finds no GPU</source>
        <translation>未找到 GPU</translation>
    </message>
    <message>
        <source>needs {needed}, {free} free</source>
        <translation>需要 {needed}，可用 {free}</translation>
    </message>
    <message>
        <source>{model} cannot run with {plan}: {cause}</source>
        <translation>{model} 无法通过{plan}运行：{cause}</translation>
    </message>
    <message>
        <source>{cause}. Going on with {plan}.</source>
        <translation>{cause}。改用{plan}继续。</translation>
    </message>
    <message>
        <source>{model} ran out of memory with {plan}; going on with {count} at a time.</source>
        <translation>{model} 通过{plan}运行时内存不足，改为每次处理 {count} 个。</translation>
    </message>
    <message>
        <source>it gave a wrong answer to its self-test</source>
        <translation>它未通过自检</translation>
    </message>
    <message>
        <source>out of memory</source>
        <translation>内存不足</translation>
    </message>
    <message>
        <source>the model gave numbers that are not finite</source>
        <translation>模型输出了非有限的数值</translation>
    </message>
    <message>
        <source>it is a model for text alone</source>
        <translation>这是纯文本模型</translation>
    </message>
    <message>
        <source>the GGUF file has no chat template</source>
        <translation>GGUF 文件中没有对话模板</translation>
    </message>
    <message>
        <source>{runtime} failed ({detail})</source>
        <translation>{runtime} 出错（{detail}）</translation>
    </message>
    <message>
        <source>the server does not list a model at /models ({cause})</source>
        <translation>服务器未在 /models 列出模型（{cause}）</translation>
    </message>
    <message>
        <source>its list is empty</source>
        <translation>列表为空</translation>
    </message>
    <message>
        <source>the server offers several models; end its address with # and one of {names}</source>
        <translation>服务器提供多个模型；请在地址末尾加上 # 和其中一个名称：{names}</translation>
    </message>
    <message>
        <source>the server has no model “{name}”; it offers {names}</source>
        <translation>服务器上没有模型“{name}”；它提供 {names}</translation>
    </message>
    <message>
        <source>the server failed ({cause})</source>
        <translation>服务器出错（{cause}）</translation>
    </message>
    <message>
        <source>it reported an error</source>
        <translation>它报告了错误</translation>
    </message>
    <message>
        <source>the server&apos;s reply broke off</source>
        <translation>服务器的回答中断了</translation>
    </message>
    <message>
        <source>timed out</source>
        <translation>超时</translation>
    </message>
    <message>
        <source>Downloading {name}</source>
        <translation>正在下载 {name}</translation>
    </message>
    <message>
        <source>Copying {name}</source>
        <translation>正在复制 {name}</translation>
    </message>
    <message>
        <source>Checking {name}</source>
        <translation>正在校验 {name}</translation>
    </message>
    <message>
        <source>Converting to {name}</source>
        <translation>正在转换为 {name}</translation>
    </message>
    <message>
        <source>Converting {path} to GGUF; this is done once.</source>
        <translation>正在将 {path} 转换为 GGUF，只需进行一次。</translation>
    </message>
    <message>
        <source>{repository} has no revision {revision}</source>
        <translation>{repository} 没有修订版 {revision}</translation>
    </message>
    <message>
        <source>{repository} could not be downloaded ({detail}); run again to resume</source>
        <translation>无法下载 {repository}（{detail}），重试即可续传</translation>
    </message>
    <message>
        <source>{name} arrived with the wrong checksum and was deleted; try again</source>
        <translation>{name} 的校验和不符，已删除，请重试</translation>
    </message>
    <message>
        <source>{path} is missing or does not match its checksum; copy it again</source>
        <translation>{path} 缺失或校验和不符，请重新复制</translation>
    </message>
    <message>
        <source>{path} is damaged; remove the model and install it again</source>
        <translation>{path} 已损坏，请移除该模型后重新安装</translation>
    </message>
    <message>
        <source>remove {names}, then download or import again</source>
        <translation>请移除 {names}，然后重新下载或导入</translation>
    </message>
    <message>
        <source>{needed} are needed in {path}, but only {free} are free</source>
        <translation>{path} 需要 {needed} 空间，但只有 {free} 可用</translation>
    </message>
    <message>
        <source>{path} is not a folder, nor an address that starts with http:// or https://</source>
        <translation>{path} 不是文件夹，也不是以 http:// 或 https:// 开头的地址</translation>
    </message>
    <message>
        <source>{path} is not a GGUF file</source>
        <translation>{path} 不是 GGUF 文件</translation>
    </message>
    <message>
        <source>{path} has no readable config.json beside its weights</source>
        <translation>{path} 的权重旁没有可读取的 config.json</translation>
    </message>
    <message>
        <source>{path} lacks safetensors or GGUF weights</source>
        <translation>{path} 中没有 safetensors 或 GGUF 权重</translation>
    </message>
    <message>
        <source>{path} lacks {name}, which holds a part of the weights</source>
        <translation>{path} 缺少 {name}，其中含有部分权重</translation>
    </message>
    <message>
        <source>{path} lacks the projector (mmproj) of its GGUF model</source>
        <translation>{path} 中缺少 GGUF 模型的投影器（mmproj）</translation>
    </message>
    <message>
        <source>{path} holds {count} GGUF models; keep one, with its projector</source>
        <translation>{path} 中有 {count} 个 GGUF 模型，请只保留一个及其投影器</translation>
    </message>
    <message>
        <source>{path} holds a {architecture} model, which is neither OvisOCR2 nor MinerU-Popo</source>
        <translation>{path} 中是 {architecture} 模型，既不是 OvisOCR2 也不是 MinerU-Popo</translation>
    </message>
    <message>
        <source>{path} holds the other model, not {model}</source>
        <translation>{path} 中是另一个模型，不是 {model}</translation>
    </message>
    <message>
        <source>a {architecture} model cannot be converted to GGUF here; give a GGUF of it</source>
        <translation>无法在此将 {architecture} 模型转换为 GGUF，请提供它的 GGUF 文件</translation>
    </message>
    <message>
        <source>only the 0.8B and 2B layouts of Qwen3.5 can be converted</source>
        <translation>只能转换 Qwen3.5 的 0.8B 和 2B 结构</translation>
    </message>
    <message>
        <source>{name} is stored as {type}; only unquantized weights can be converted</source>
        <translation>{name} 以 {type} 存储，只能转换未量化的权重</translation>
    </message>
    <message>
        <source>the tensor {name} has no place in a GGUF file</source>
        <translation>张量 {name} 在 GGUF 文件中没有对应位置</translation>
    </message>
    <message>
        <source>{path} could not be converted to GGUF ({detail})</source>
        <translation>无法将 {path} 转换为 GGUF（{detail}）</translation>
    </message>
    <message>
        <source>{text}</source>
        <translation>{text}</translation>
    </message>
    <message>
        <source>A correction of yours has no place in this reading of the page, and was not applied.</source>
        <translation>您的一处修改在此页当前的识别结果中找不到对应位置，因此未被应用。</translation>
    </message>
    <message>
        <source>the folder holds no PDF or image</source>
        <translation>文件夹中没有 PDF 或图片</translation>
    </message>
    <message>
        <source>another program&apos;s lock or bookkeeping file</source>
        <translation>其他程序的锁定文件或辅助文件</translation>
    </message>
    <message>
        <source>not a PDF or an image</source>
        <translation>不是 PDF 或图片</translation>
    </message>
    <message>
        <source>PDF copies cannot go into the folder of the originals; choose another one</source>
        <translation>PDF 副本不能保存到原件所在的文件夹，请另选一个</translation>
    </message>
    <message>
        <source>a link to a folder, which is not followed</source>
        <translation>指向文件夹的链接，不会跟随</translation>
    </message>
    <message>
        <source>nothing could be read there</source>
        <translation>该区域未识别出任何内容</translation>
    </message>
    <message>
        <source>the document has been removed from the library</source>
        <translation>该文档已从文档库中移除</translation>
    </message>
    <message>
        <source>it has not been read to the end</source>
        <translation>尚未识别完毕</translation>
    </message>
    <message>
        <source>This formula could not be transcribed and is kept as a picture.</source>
        <translation>此公式无法转写，已保留为图片。</translation>
    </message>
    <message>
        <source>The OCR is unsure of some words here.</source>
        <translation>OCR 对此处的部分字词没有把握。</translation>
    </message>
    <message>
        <source>The page and its hidden text layer give different numbers; the page&apos;s are used.</source>
        <translation>页面与其隐藏文本层中的数字不一致，已采用页面上的数字。</translation>
    </message>
    <message>
        <source>Some letters here could not be read; the script may be one that the OCR does not know.</source>
        <translation>此处部分字符无法识别；OCR 可能不支持这种文字。</translation>
    </message>
    <message>
        <source>The text layer does not match what is printed, so the page was read by OCR where it is wrong.</source>
        <translation>文本层与页面内容不符，不符之处已改用 OCR 识别。</translation>
    </message>
    <message>
        <source>The PDF does not say which character this is, so it was read by OCR.</source>
        <translation>PDF 未注明这是什么字符，已改用 OCR 识别。</translation>
    </message>
    <message>
        <source>The text of this PDF is not that of the result; check that it is the right original.</source>
        <translation>此 PDF 的文字与导入的结果不符，请确认原件是否正确。</translation>
    </message>
    <message>
        <source>The result has a picture here, but neither its file nor the original was found.</source>
        <translation>导入的结果在此处有一张图片，但既未找到图片文件，也没有原件。</translation>
    </message>
    <message>
        <source>The model read this differently; the PDF&apos;s own text is used.</source>
        <translation>模型的识别结果不同，已采用 PDF 自带的文字。</translation>
    </message>
    <message>
        <source>The model and the built-in reader differ here; the model&apos;s reading is used.</source>
        <translation>模型与内置识别器在此处不一致，已采用模型的结果。</translation>
    </message>
    <message>
        <source>The model skipped this; it was restored from the built-in reading.</source>
        <translation>模型漏掉了这段内容，已根据内置识别结果补回。</translation>
    </message>
    <message>
        <source>The model wrote this, but the built-in reader finds nothing like it on the page.</source>
        <translation>模型输出了这段内容，但内置识别器在页面上找不到相应文字。</translation>
    </message>
    <message>
        <source>The braces of a formula here do not match.</source>
        <translation>此处公式的花括号不配对。</translation>
    </message>
    <message>
        <source>the file is empty</source>
        <translation>文件为空</translation>
    </message>
    <message>
        <source>not a regular file</source>
        <translation>不是普通文件</translation>
    </message>
    <message>
        <source>The PDF is damaged and was repaired; check that it is complete.</source>
        <translation>PDF 已损坏并经过修复，请检查内容是否完整。</translation>
    </message>
    <message>
        <source>the PDF is truncated: its end is missing</source>
        <translation>PDF 不完整，缺少结尾</translation>
    </message>
    <message>
        <source>the PDF needs a password</source>
        <translation>此 PDF 需要密码</translation>
    </message>
    <message>
        <source>wrong password</source>
        <translation>密码错误</translation>
    </message>
    <message>
        <source>the PDF has no pages</source>
        <translation>此 PDF 没有页面</translation>
    </message>
    <message>
        <source>not a PDF, nor a whole PNG, JPEG, WebP, HEIC or TIFF image</source>
        <translation>不是 PDF，也不是完整的 PNG、JPEG、WebP、HEIC 或 TIFF 图片</translation>
    </message>
    <message>
        <source>the PDF is damaged beyond repair</source>
        <translation>PDF 已损坏，无法修复</translation>
    </message>
    <message>
        <source>The page break seems to cut a row of this table; its cells were rejoined.</source>
        <translation>分页似乎截断了此表的一行，其单元格已重新合并。</translation>
    </message>
    <message>
        <source>Joined to the table on the page before, although their numbers of columns differ.</source>
        <translation>已与上一页的表格合并，但两者列数不同。</translation>
    </message>
    <message>
        <source>Joined to the paragraph before, since that fills its last line and this is not indented.</source>
        <translation>上一段末行已排满且本段没有缩进，因此已合并。</translation>
    </message>
</context>
<context>
    <name>ExportDialog</name>
    <message>
        <source>Export</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>Gather all the tables in one workbook</source>
        <translation>将所有文档的表格汇总到一个工作簿</translation>
    </message>
    <message>
        <source>Progress</source>
        <translation>进度</translation>
    </message>
    <message numerus="yes">
        <source>The %n selected</source>
        <translation>
            <numerusform>所选的 %n 个</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>All %n in the list</source>
        <translation>
            <numerusform>列表中的全部 %n 个</numerusform>
        </translation>
    </message>
    <message>
        <source>Documents</source>
        <translation>文档</translation>
    </message>
    <message>
        <source>File name</source>
        <translation>文件名</translation>
    </message>
    <message>
        <source>All. Or give pages, such as 1-5, 9</source>
        <translation>全部。也可输入页码，如 1-5, 9</translation>
    </message>
    <message>
        <source>Pages</source>
        <translation>页码</translation>
    </message>
    <message numerus="yes">
        <source>%n document(s)</source>
        <translation>
            <numerusform>%n 个文档</numerusform>
        </translation>
    </message>
    <message>
        <source>Each is named after its original</source>
        <translation>各自沿用原件的名称</translation>
    </message>
    <message>
        <source>Give a file name, without any of / \ : * ? &quot; &lt; &gt; |</source>
        <translation>请输入文件名，其中不能含有 / \ : * ? &quot; &lt; &gt; |</translation>
    </message>
    <message>
        <source>Every format includes your corrections.</source>
        <translation>每种格式都包含您的修改。</translation>
    </message>
    <message>
        <source>All tables</source>
        <translation>全部表格</translation>
    </message>
</context>
<context>
    <name>FileActions</name>
    <message>
        <source>Open a &amp;Written File</source>
        <translation>打开生成的文件(&amp;W)</translation>
    </message>
    <message>
        <source>Show the &amp;Folder</source>
        <translation>打开文件夹(&amp;F)</translation>
    </message>
    <message>
        <source>&amp;Update the Files</source>
        <translation>更新文件(&amp;U)</translation>
    </message>
    <message>
        <source>Write U&amp;nprotected…</source>
        <translation>生成无保护副本(&amp;N)…</translation>
    </message>
    <message>
        <source>“{}” has been moved or deleted.</source>
        <translation>“{}”已被移动或删除。</translation>
    </message>
    <message>
        <source>No program could open “{}”.</source>
        <translation>没有程序能打开“{}”。</translation>
    </message>
</context>
<context>
    <name>Filters</name>
    <message>
        <source>All</source>
        <translation>全部</translation>
    </message>
    <message>
        <source>Needs a look</source>
        <translation>需要查看</translation>
    </message>
    <message>
        <source>Failed</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>Done</source>
        <translation>已完成</translation>
    </message>
</context>
<context>
    <name>FindBar</name>
    <message>
        <source>Find</source>
        <translation>查找</translation>
    </message>
    <message>
        <source>Replace with</source>
        <translation>替换为</translation>
    </message>
    <message>
        <source>Match case</source>
        <translation>区分大小写</translation>
    </message>
    <message>
        <source>Whole words</source>
        <translation>全字匹配</translation>
    </message>
    <message>
        <source>Find the Ne&amp;xt</source>
        <translation>查找下一个(&amp;X)</translation>
    </message>
    <message>
        <source>Find the Pre&amp;vious</source>
        <translation>查找上一个(&amp;V)</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Replace</source>
        <translation>替换</translation>
    </message>
    <message>
        <source>Replace All</source>
        <translation>全部替换</translation>
    </message>
    <message>
        <source>{} of {}</source>
        <translation>{} / {}</translation>
    </message>
    <message>
        <source>Not found</source>
        <translation>未找到</translation>
    </message>
    <message numerus="yes">
        <source>%n replaced</source>
        <translation>
            <numerusform>已替换 %n 处</numerusform>
        </translation>
    </message>
</context>
<context>
    <name>FolderDialog</name>
    <message>
        <source>Convert a Folder</source>
        <translation>转换文件夹</translation>
    </message>
    <message>
        <source>Start</source>
        <translation>开始</translation>
    </message>
    <message>
        <source>Folder to convert</source>
        <translation>要转换的文件夹</translation>
    </message>
    <message>
        <source>Its subfolders are converted too</source>
        <translation>子文件夹也会一并转换</translation>
    </message>
    <message>
        <source>Keep watching it for new files while Pageloom is open</source>
        <translation>Pageloom 运行期间持续监视其中的新文件</translation>
    </message>
    <message>
        <source>Choose the folder to convert.</source>
        <translation>请选择要转换的文件夹。</translation>
    </message>
</context>
<context>
    <name>FormatsForm</name>
    <message>
        <source>Like the original</source>
        <translation>与原件一致</translation>
    </message>
    <message>
        <source>Plain styles</source>
        <translation>朴素样式</translation>
    </message>
    <message>
        <source>Look of the Word file</source>
        <translation>Word 文件的外观</translation>
    </message>
    <message>
        <source>Write the PDF as PDF/A, for archives</source>
        <translation>将 PDF 保存为 PDF/A，用于归档</translation>
    </message>
    <message>
        <source>Formats</source>
        <translation>格式</translation>
    </message>
    <message>
        <source>Options</source>
        <translation>选项</translation>
    </message>
</context>
<context>
    <name>Grid</name>
    <message>
        <source>Table</source>
        <translation>表格</translation>
    </message>
</context>
<context>
    <name>GridModel</name>
    <message>
        <source>p. {}</source>
        <translation>{} 页</translation>
    </message>
</context>
<context>
    <name>HeadingTree</name>
    <message>
        <source>Headings</source>
        <translation>标题</translation>
    </message>
    <message>
        <source>Tab and Shift+Tab change the level. F6 leaves the tree.</source>
        <translation>按 Tab 和 Shift+Tab 更改级别，按 F6 离开标题树。</translation>
    </message>
</context>
<context>
    <name>HelpDialog</name>
    <message>
        <source>Getting Started</source>
        <translation>入门指南</translation>
    </message>
    <message>
        <source>Contents</source>
        <translation>目录</translation>
    </message>
</context>
<context>
    <name>HistoryPanel</name>
    <message>
        <source>Corrections</source>
        <translation>修改</translation>
    </message>
    <message>
        <source>Each correction is saved as you make it, and stays when the document is read again.</source>
        <translation>每处修改都会立即保存，重新识别文档后仍然保留。</translation>
    </message>
    <message>
        <source>Copy Its Text</source>
        <translation>复制其文字</translation>
    </message>
    <message>
        <source>Show on the Page</source>
        <translation>在页面中显示</translation>
    </message>
    <message>
        <source>Undo or Redo to Here</source>
        <translation>撤销或重做到此处</translation>
    </message>
    <message>
        <source>Your corrections will be listed here.</source>
        <translation>您的修改将列在这里。</translation>
    </message>
    <message>
        <source>Undone</source>
        <translation>已撤销</translation>
    </message>
    <message>
        <source>No longer fits</source>
        <translation>不再适用</translation>
    </message>
    <message>
        <source>Made a heading of level {}</source>
        <translation>设为 {} 级标题</translation>
    </message>
    <message>
        <source>Kind changed to: {}</source>
        <translation>类型改为：{}</translation>
    </message>
    <message>
        <source>Paragraphs joined</source>
        <translation>合并段落</translation>
    </message>
    <message>
        <source>Paragraphs split</source>
        <translation>拆分段落</translation>
    </message>
    <message>
        <source>Tables joined</source>
        <translation>合并表格</translation>
    </message>
    <message>
        <source>Tables split</source>
        <translation>拆分表格</translation>
    </message>
    <message>
        <source>Table&apos;s lines set</source>
        <translation>已调整表格线</translation>
    </message>
    <message>
        <source>Turned into text</source>
        <translation>已转为文字</translation>
    </message>
    <message>
        <source>The column holds: {}</source>
        <translation>该列内容：{}</translation>
    </message>
    <message>
        <source>Decimal mark: {}</source>
        <translation>小数点：{}</translation>
    </message>
    <message>
        <source>Reviewed: {}</source>
        <translation>已校对：{}</translation>
    </message>
    <message>
        <source>Text corrected</source>
        <translation>修改文字</translation>
    </message>
    <message>
        <source>Cell corrected</source>
        <translation>修改单元格</translation>
    </message>
    <message>
        <source>Moved in the reading order</source>
        <translation>调整阅读顺序</translation>
    </message>
    <message>
        <source>Section moved</source>
        <translation>移动章节</translation>
    </message>
    <message>
        <source>Caption relinked</source>
        <translation>重新关联题注</translation>
    </message>
    <message>
        <source>Emphasis changed</source>
        <translation>已更改字形</translation>
    </message>
    <message>
        <source>Box read again</source>
        <translation>重新识别区域</translation>
    </message>
</context>
<context>
    <name>Hits</name>
    <message>
        <source>Passages found</source>
        <translation>找到的段落</translation>
    </message>
    <message numerus="yes">
        <source>%n passage(s) found</source>
        <translation>
            <numerusform>找到 %n 处</numerusform>
        </translation>
    </message>
    <message>
        <source>No passage has all of these words</source>
        <translation>没有同时包含这些词的段落</translation>
    </message>
    <message>
        <source>Searching…</source>
        <translation>正在搜索…</translation>
    </message>
</context>
<context>
    <name>ImportDialog</name>
    <message>
        <source>Import a Result</source>
        <translation>导入结果</translation>
    </message>
    <message>
        <source>Import</source>
        <translation>导入</translation>
    </message>
    <message>
        <source>JSON result of MinerU, PaddleOCR-VL, GLM-OCR, Dolphin or MonkeyOCR</source>
        <translation>MinerU、PaddleOCR-VL、GLM-OCR、Dolphin 或 MonkeyOCR 的 JSON 结果</translation>
    </message>
    <message>
        <source>The PDF or image that it was made from</source>
        <translation>生成该结果的 PDF 或图片</translation>
    </message>
    <message>
        <source>Optional; without it, the pages cannot be shown</source>
        <translation>可选；没有原件则无法显示页面</translation>
    </message>
    <message>
        <source>There is no such file.</source>
        <translation>找不到该文件。</translation>
    </message>
</context>
<context>
    <name>JoinBar</name>
    <message>
        <source>The header is repeated</source>
        <translation>表头重复</translation>
    </message>
    <message>
        <source>Rows: </source>
        <translation>行数：</translation>
    </message>
    <message>
        <source>Repeated rows</source>
        <translation>重复的行数</translation>
    </message>
    <message>
        <source>The page break splits a cell in column</source>
        <translation>被截断的单元格所在列</translation>
    </message>
    <message>
        <source>Line Up the Columns…</source>
        <translation>对齐各列…</translation>
    </message>
    <message>
        <source>Split</source>
        <translation>拆分</translation>
    </message>
    <message>
        <source>Join</source>
        <translation>合并</translation>
    </message>
    <message>
        <source>The page break splits a cell in column {}</source>
        <translation>第 {} 列的单元格被分页截断</translation>
    </message>
</context>
<context>
    <name>Languages</name>
    <message>
        <source>Afrikaans</source>
        <translation>南非荷兰语</translation>
    </message>
    <message>
        <source>Arabic</source>
        <translation>阿拉伯语</translation>
    </message>
    <message>
        <source>Azerbaijani</source>
        <translation>阿塞拜疆语</translation>
    </message>
    <message>
        <source>Belarusian</source>
        <translation>白俄罗斯语</translation>
    </message>
    <message>
        <source>Bulgarian</source>
        <translation>保加利亚语</translation>
    </message>
    <message>
        <source>Bosnian</source>
        <translation>波斯尼亚语</translation>
    </message>
    <message>
        <source>Catalan</source>
        <translation>加泰罗尼亚语</translation>
    </message>
    <message>
        <source>Czech</source>
        <translation>捷克语</translation>
    </message>
    <message>
        <source>Welsh</source>
        <translation>威尔士语</translation>
    </message>
    <message>
        <source>Danish</source>
        <translation>丹麦语</translation>
    </message>
    <message>
        <source>German</source>
        <translation>德语</translation>
    </message>
    <message>
        <source>Greek</source>
        <translation>希腊语</translation>
    </message>
    <message>
        <source>English</source>
        <translation>英语</translation>
    </message>
    <message>
        <source>Esperanto</source>
        <translation>世界语</translation>
    </message>
    <message>
        <source>Spanish</source>
        <translation>西班牙语</translation>
    </message>
    <message>
        <source>Estonian</source>
        <translation>爱沙尼亚语</translation>
    </message>
    <message>
        <source>Basque</source>
        <translation>巴斯克语</translation>
    </message>
    <message>
        <source>Persian</source>
        <translation>波斯语</translation>
    </message>
    <message>
        <source>Finnish</source>
        <translation>芬兰语</translation>
    </message>
    <message>
        <source>Faroese</source>
        <translation>法罗语</translation>
    </message>
    <message>
        <source>French</source>
        <translation>法语</translation>
    </message>
    <message>
        <source>Irish</source>
        <translation>爱尔兰语</translation>
    </message>
    <message>
        <source>Galician</source>
        <translation>加利西亚语</translation>
    </message>
    <message>
        <source>Hebrew</source>
        <translation>希伯来语</translation>
    </message>
    <message>
        <source>Hindi</source>
        <translation>印地语</translation>
    </message>
    <message>
        <source>Croatian</source>
        <translation>克罗地亚语</translation>
    </message>
    <message>
        <source>Hungarian</source>
        <translation>匈牙利语</translation>
    </message>
    <message>
        <source>Indonesian</source>
        <translation>印度尼西亚语</translation>
    </message>
    <message>
        <source>Icelandic</source>
        <translation>冰岛语</translation>
    </message>
    <message>
        <source>Italian</source>
        <translation>意大利语</translation>
    </message>
    <message>
        <source>Japanese</source>
        <translation>日语</translation>
    </message>
    <message>
        <source>Kazakh</source>
        <translation>哈萨克语</translation>
    </message>
    <message>
        <source>Korean</source>
        <translation>韩语</translation>
    </message>
    <message>
        <source>Kyrgyz</source>
        <translation>吉尔吉斯语</translation>
    </message>
    <message>
        <source>Latin</source>
        <translation>拉丁语</translation>
    </message>
    <message>
        <source>Luxembourgish</source>
        <translation>卢森堡语</translation>
    </message>
    <message>
        <source>Lithuanian</source>
        <translation>立陶宛语</translation>
    </message>
    <message>
        <source>Latvian</source>
        <translation>拉脱维亚语</translation>
    </message>
    <message>
        <source>Macedonian</source>
        <translation>马其顿语</translation>
    </message>
    <message>
        <source>Mongolian</source>
        <translation>蒙古语</translation>
    </message>
    <message>
        <source>Marathi</source>
        <translation>马拉地语</translation>
    </message>
    <message>
        <source>Malay</source>
        <translation>马来语</translation>
    </message>
    <message>
        <source>Maltese</source>
        <translation>马耳他语</translation>
    </message>
    <message>
        <source>Norwegian Bokmål</source>
        <translation>书面挪威语</translation>
    </message>
    <message>
        <source>Nepali</source>
        <translation>尼泊尔语</translation>
    </message>
    <message>
        <source>Dutch</source>
        <translation>荷兰语</translation>
    </message>
    <message>
        <source>Norwegian Nynorsk</source>
        <translation>新挪威语</translation>
    </message>
    <message>
        <source>Norwegian</source>
        <translation>挪威语</translation>
    </message>
    <message>
        <source>Polish</source>
        <translation>波兰语</translation>
    </message>
    <message>
        <source>Portuguese</source>
        <translation>葡萄牙语</translation>
    </message>
    <message>
        <source>Romanian</source>
        <translation>罗马尼亚语</translation>
    </message>
    <message>
        <source>Russian</source>
        <translation>俄语</translation>
    </message>
    <message>
        <source>Sanskrit</source>
        <translation>梵语</translation>
    </message>
    <message>
        <source>Slovak</source>
        <translation>斯洛伐克语</translation>
    </message>
    <message>
        <source>Slovenian</source>
        <translation>斯洛文尼亚语</translation>
    </message>
    <message>
        <source>Albanian</source>
        <translation>阿尔巴尼亚语</translation>
    </message>
    <message>
        <source>Serbian</source>
        <translation>塞尔维亚语</translation>
    </message>
    <message>
        <source>Swedish</source>
        <translation>瑞典语</translation>
    </message>
    <message>
        <source>Swahili</source>
        <translation>斯瓦希里语</translation>
    </message>
    <message>
        <source>Tajik</source>
        <translation>塔吉克语</translation>
    </message>
    <message>
        <source>Thai</source>
        <translation>泰语</translation>
    </message>
    <message>
        <source>Tagalog</source>
        <translation>他加禄语</translation>
    </message>
    <message>
        <source>Turkish</source>
        <translation>土耳其语</translation>
    </message>
    <message>
        <source>Tatar</source>
        <translation>鞑靼语</translation>
    </message>
    <message>
        <source>Ukrainian</source>
        <translation>乌克兰语</translation>
    </message>
    <message>
        <source>Urdu</source>
        <translation>乌尔都语</translation>
    </message>
    <message>
        <source>Uzbek</source>
        <translation>乌兹别克语</translation>
    </message>
    <message>
        <source>Vietnamese</source>
        <translation>越南语</translation>
    </message>
    <message>
        <source>Yiddish</source>
        <translation>意第绪语</translation>
    </message>
    <message>
        <source>Chinese</source>
        <translation>中文</translation>
    </message>
</context>
<context>
    <name>LanguagesButton</name>
    <message>
        <source>Detected. Or choose them…</source>
        <translation>自动检测。也可选择…</translation>
    </message>
</context>
<context>
    <name>LanguagesDialog</name>
    <message>
        <source>Languages of Scans</source>
        <translation>扫描件的语言</translation>
    </message>
    <message>
        <source>Choose</source>
        <translation>选择</translation>
    </message>
    <message>
        <source>With none ticked, each scan&apos;s script is detected. Tick some only if that goes wrong.</source>
        <translation>不勾选时会自动检测每份扫描件的文字。仅在检测有误时才需勾选。</translation>
    </message>
</context>
<context>
    <name>LibraryModel</name>
    <message>
        <source>Document</source>
        <translation>文档</translation>
    </message>
    <message>
        <source>Status</source>
        <translation>状态</translation>
    </message>
    <message>
        <source>Files</source>
        <translation>生成的文件</translation>
    </message>
    <message>
        <source>Added</source>
        <translation>添加时间</translation>
    </message>
    <message>
        <source>Pages</source>
        <translation>页数</translation>
    </message>
    <message>
        <source>Findings</source>
        <translation>疑点</translation>
    </message>
    <message>
        <source>Incomplete</source>
        <translation>不完整</translation>
    </message>
    <message>
        <source>To review</source>
        <translation>待校对</translation>
    </message>
    <message>
        <source>Needs your yes</source>
        <translation>需要您确认</translation>
    </message>
    <message>
        <source>Files out of date</source>
        <translation>文件已过时</translation>
    </message>
    <message>
        <source>Read, but not written</source>
        <translation>已识别，未能写入</translation>
    </message>
    <message>
        <source>Writing</source>
        <translation>正在写入</translation>
    </message>
    <message>
        <source>Waiting</source>
        <translation>等待中</translation>
    </message>
    <message>
        <source>Reading</source>
        <translation>识别中</translation>
    </message>
    <message>
        <source>Paused</source>
        <translation>已暂停</translation>
    </message>
    <message>
        <source>Needs a password</source>
        <translation>需要密码</translation>
    </message>
    <message>
        <source>Cancelled</source>
        <translation>已取消</translation>
    </message>
    <message>
        <source>Failed</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>Done</source>
        <translation>已完成</translation>
    </message>
    <message>
        <source>Password-protected; its text is kept in the library</source>
        <translation>受密码保护；其文字保存在文档库中</translation>
    </message>
    <message>
        <source>Building the structure</source>
        <translation>正在构建结构</translation>
    </message>
    <message>
        <source>{} of {} pages</source>
        <translation>{} / {} 页</translation>
    </message>
    <message>
        <source>The models will take a second look</source>
        <translation>模型稍后会复核</translation>
    </message>
    <message>
        <source>The models are taking a second look</source>
        <translation>模型正在复核</translation>
    </message>
    <message>
        <source>{} s left</source>
        <translation>剩余 {} 秒</translation>
    </message>
    <message>
        <source>about {} min left</source>
        <translation>约剩 {} 分钟</translation>
    </message>
    <message>
        <source>about {} h left</source>
        <translation>约剩 {} 小时</translation>
    </message>
</context>
<context>
    <name>LibraryScreen</name>
    <message>
        <source>Search names and text</source>
        <translation>搜索文件名和内容</translation>
    </message>
    <message>
        <source>&amp;Open</source>
        <translation>打开(&amp;O)</translation>
    </message>
    <message>
        <source>&amp;Pause</source>
        <translation>暂停(&amp;P)</translation>
    </message>
    <message>
        <source>Re&amp;sume</source>
        <translation>继续(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;Cancel</source>
        <translation>取消(&amp;C)</translation>
    </message>
    <message>
        <source>&amp;Retry</source>
        <translation>重试(&amp;R)</translation>
    </message>
    <message>
        <source>Re&amp;move</source>
        <translation>移除(&amp;M)</translation>
    </message>
    <message>
        <source>Re&amp;link the Original…</source>
        <translation>重新关联原件(&amp;L)…</translation>
    </message>
    <message>
        <source>Read &amp;Again</source>
        <translation>重新识别(&amp;A)</translation>
    </message>
    <message>
        <source>With the Built-in Reader</source>
        <translation>使用内置识别器</translation>
    </message>
    <message>
        <source>With OvisOCR2</source>
        <translation>使用 OvisOCR2</translation>
    </message>
    <message>
        <source>&amp;Bring Back a Reading</source>
        <translation>恢复识别结果(&amp;B)</translation>
    </message>
    <message numerus="yes">
        <source>%n document(s) could be read better now. Corrections carry over, and the earlier reading can be brought back.</source>
        <translation>
            <numerusform>%n 个文档现在可以识别得更好。您的修改会保留，之前的识别结果也可以恢复。</numerusform>
        </translation>
    </message>
    <message>
        <source>Read Again</source>
        <translation>重新识别</translation>
    </message>
    <message numerus="yes">
        <source>%n to go</source>
        <translation>
            <numerusform>还剩 %n 个</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>Remove %n document(s) from the library? Text and corrections are erased for good. Originals and exports stay.</source>
        <translation>
            <numerusform>要从文档库中移除 %n 个文档吗？其文字和修改将被永久清除，原件和已导出的文件不受影响。</numerusform>
        </translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>移除</translation>
    </message>
</context>
<context>
    <name>LibraryTable</name>
    <message>
        <source>Documents</source>
        <translation>文档</translation>
    </message>
</context>
<context>
    <name>LineUpDialog</name>
    <message>
        <source>Line Up the Columns</source>
        <translation>对齐各列</translation>
    </message>
    <message>
        <source>Apply</source>
        <translation>应用</translation>
    </message>
    <message>
        <source>For each column of page {}, choose the column that it continues.</source>
        <translation>请为第 {} 页的每一列选择它所接续的列。</translation>
    </message>
    <message>
        <source>The columns must keep their order, and no two can share one.</source>
        <translation>各列须保持原有顺序，且不能有两列接续同一列。</translation>
    </message>
</context>
<context>
    <name>LinesView</name>
    <message>
        <source>The table&apos;s lines on the page</source>
        <translation>页面上的表格线</translation>
    </message>
    <message>
        <source>Add a &amp;Row Line Here</source>
        <translation>在此添加行线(&amp;R)</translation>
    </message>
    <message>
        <source>Add a &amp;Column Line Here</source>
        <translation>在此添加列线(&amp;C)</translation>
    </message>
    <message>
        <source>Re&amp;move This Line</source>
        <translation>删除此线(&amp;M)</translation>
    </message>
    <message>
        <source>Line {} of {}</source>
        <translation>第 {} 条线，共 {} 条</translation>
    </message>
</context>
<context>
    <name>MainWindow</name>
    <message>
        <source>&amp;Export…</source>
        <translation>导出(&amp;E)…</translation>
    </message>
    <message>
        <source>&amp;Library</source>
        <translation>文档库(&amp;L)</translation>
    </message>
    <message numerus="yes">
        <source>%n document(s) exported to {}</source>
        <translation>
            <numerusform>已将 %n 个文档导出到 {}</numerusform>
        </translation>
    </message>
    <message>
        <source>Show the Folder</source>
        <translation>打开文件夹</translation>
    </message>
    <message numerus="yes">
        <source>%n file(s) added to the queue.</source>
        <translation>
            <numerusform>已将 %n 个文件加入队列。</numerusform>
        </translation>
    </message>
    <message>
        <source>The results go to {}.</source>
        <translation>结果将保存到 {}。</translation>
    </message>
    <message>
        <source>The results go beside the originals.</source>
        <translation>结果将保存在原件旁边。</translation>
    </message>
    <message numerus="yes">
        <source>%n other file(s) skipped.</source>
        <translation>
            <numerusform>已跳过 %n 个其他文件。</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n file(s) or folder(s) could not be added.</source>
        <translation>
            <numerusform>有 %n 个文件或文件夹未能添加。</numerusform>
        </translation>
    </message>
    <message>
        <source>Show Why</source>
        <translation>查看原因</translation>
    </message>
</context>
<context>
    <name>Menus</name>
    <message>
        <source>&amp;Settings…</source>
        <translation>设置(&amp;S)…</translation>
    </message>
    <message>
        <source>&amp;Models…</source>
        <translation>模型(&amp;M)…</translation>
    </message>
    <message>
        <source>&amp;Report…</source>
        <translation>报告(&amp;R)…</translation>
    </message>
    <message>
        <source>&amp;Quit</source>
        <translation>退出(&amp;Q)</translation>
    </message>
    <message>
        <source>&amp;About Pageloom</source>
        <translation>关于 Pageloom(&amp;A)</translation>
    </message>
    <message>
        <source>&amp;Search the Library</source>
        <translation>搜索文档库(&amp;S)</translation>
    </message>
    <message>
        <source>Next &amp;Pane</source>
        <translation>下一窗格(&amp;P)</translation>
    </message>
    <message>
        <source>Previous Pane</source>
        <translation>上一窗格</translation>
    </message>
    <message>
        <source>&amp;File</source>
        <translation>文件(&amp;F)</translation>
    </message>
    <message>
        <source>&amp;Edit</source>
        <translation>编辑(&amp;E)</translation>
    </message>
    <message>
        <source>&amp;Document</source>
        <translation>文档(&amp;D)</translation>
    </message>
    <message>
        <source>T&amp;able</source>
        <translation>表格(&amp;A)</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>视图(&amp;V)</translation>
    </message>
    <message>
        <source>&amp;Help</source>
        <translation>帮助(&amp;H)</translation>
    </message>
    <message>
        <source>O&amp;verlays</source>
        <translation>标注层(&amp;V)</translation>
    </message>
    <message>
        <source>&amp;Getting Started</source>
        <translation>入门指南(&amp;G)</translation>
    </message>
    <message>
        <source>&amp;Keys</source>
        <translation>快捷键(&amp;K)</translation>
    </message>
    <message>
        <source>Anywhere: F6 goes to the next pane. The menus show the other keys.</source>
        <translation>通用：F6 切换到下一窗格。其他快捷键见各菜单。</translation>
    </message>
    <message>
        <source>Headings: Tab and Shift+Tab change the level, and F2 renames. A collapsed heading takes its subheadings along.</source>
        <translation>标题：Tab 和 Shift+Tab 更改级别，F2 重命名。折叠的标题会连同其下级标题一起调整。</translation>
    </message>
    <message>
        <source>Pages: Left and Right select a block, with Shift several, and Enter edits it.</source>
        <translation>页面：左右方向键选择内容块，按住 Shift 可多选，Enter 编辑。</translation>
    </message>
    <message>
        <source>Tables: Space in the list joins or splits. On the page the arrows choose a line, Shift and an arrow moves it, Insert adds one and Delete removes it.</source>
        <translation>表格：在列表中按空格键合并或拆分。在页面上用方向键选择表格线，Shift 加方向键移动，Insert 添加，Delete 删除。</translation>
    </message>
    <message>
        <source>Review: 1 or 2 accepts a reading, E edits, T opens the tool that repairs it, N and P step. C shows what was checked and is right.</source>
        <translation>校对：按 1 或 2 采用一种识别结果，E 编辑，T 使用相应的修复工具，N 和 P 前后切换，C 显示已核对无误的内容。</translation>
    </message>
    <message>
        <source>Turns PDFs and scans into structured documents, on this computer.</source>
        <translation>在本机将 PDF 和扫描件转换为结构化文档。</translation>
    </message>
    <message>
        <source>Library and models: {}</source>
        <translation>文档库和模型：{}</translation>
    </message>
    <message>
        <source>Free software under the GNU AGPL, version 3 or later.</source>
        <translation>自由软件，依据 GNU AGPL 第 3 版或更高版本发布。</translation>
    </message>
</context>
<context>
    <name>ModelCard</name>
    <message>
        <source>Download {}</source>
        <translation>下载 {}</translation>
    </message>
    <message>
        <source>Import…</source>
        <translation>导入…</translation>
    </message>
    <message>
        <source>Verify</source>
        <translation>校验</translation>
    </message>
    <message>
        <source>Delete {} from this computer?</source>
        <translation>要从本机删除 {} 吗？</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>移除</translation>
    </message>
    <message>
        <source>Installed, {}</source>
        <translation>已安装，{}</translation>
    </message>
    <message>
        <source>Not installed</source>
        <translation>未安装</translation>
    </message>
</context>
<context>
    <name>ModelOffer</name>
    <message>
        <source>Import from a Folder…</source>
        <translation>从文件夹导入…</translation>
    </message>
    <message>
        <source>Not Now</source>
        <translation>暂不需要</translation>
    </message>
    <message>
        <source>Optional: {ovis} ({size}) would add formulas, handwriting and hard tables.</source>
        <translation>可选：{ovis}（{size}）可增加对公式、手写和复杂表格的识别。</translation>
    </message>
    <message>
        <source>Checking how fast it would be here…</source>
        <translation>正在检查它在本机上的速度…</translation>
    </message>
    <message>
        <source>{popo} ({popo_size}) would add a second opinion on headings and page breaks. Both would run on this computer&apos;s graphics card, in seconds a page.</source>
        <translation>{popo}（{popo_size}）可复核标题层级和跨页内容。两者都会在本机显卡上运行，每页只需数秒。</translation>
    </message>
    <message>
        <source>This computer has no graphics card that it can use, so each such page may take minutes. Typed letters, contracts and invoices do not need it.</source>
        <translation>本机没有它能使用的显卡，这类页面每页可能需要数分钟。打印的信函、合同和发票不需要它。</translation>
    </message>
    <message>
        <source>This computer has too little free memory to run it well.</source>
        <translation>本机可用内存不足，难以顺畅运行它。</translation>
    </message>
    <message>
        <source>This installation cannot run it: it lacks a runtime for models.</source>
        <translation>当前安装缺少模型运行时，无法运行它。</translation>
    </message>
    <message>
        <source>Download Both</source>
        <translation>全部下载</translation>
    </message>
    <message>
        <source>Download {}</source>
        <translation>下载 {}</translation>
    </message>
</context>
<context>
    <name>Models</name>
    <message>
        <source>Reads formulas, handwriting, hard tables and more scripts.</source>
        <translation>识别公式、手写体、复杂表格和更多语种。</translation>
    </message>
    <message>
        <source>Decides heading levels and what goes on across pages. Without a graphics card it decides only the doubtful cases.</source>
        <translation>判断标题层级以及哪些内容跨页延续。没有显卡时，只判断有疑问的地方。</translation>
    </message>
    <message>
        <source>{:.0f} to {:.0f} GB</source>
        <translation>{:.0f} 至 {:.0f} GB</translation>
    </message>
    <message>
        <source>Summary model</source>
        <translation>摘要模型</translation>
    </message>
    <message>
        <source>Any instruction model of yours writes the summaries for search and chunks.</source>
        <translation>可用您自己的任意指令模型为搜索和分块撰写摘要。</translation>
    </message>
</context>
<context>
    <name>ModelsDialog</name>
    <message>
        <source>Models</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>Progress</source>
        <translation>进度</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>Downloads come from huggingface.co, and resume where they were stopped. No document is sent.</source>
        <translation>模型从 huggingface.co 下载，支持断点续传，不会发送任何文档。</translation>
    </message>
    <message>
        <source>This installation has no runtime for models. Install Pageloom with the extra “gguf” or “cuda”.</source>
        <translation>当前安装不含模型运行时。请在安装 Pageloom 时加上可选组件“gguf”或“cuda”。</translation>
    </message>
    <message>
        <source>The download has {size}, and takes {space} of disk to install.</source>
        <translation>需要下载 {size}，安装时需要 {space} 磁盘空间。</translation>
    </message>
    <message>
        <source>Download</source>
        <translation>下载</translation>
    </message>
    <message>
        <source>Some files are missing or changed. Remove the model and install it again.</source>
        <translation>部分文件缺失或已被更改。请移除该模型后重新安装。</translation>
    </message>
    <message>
        <source>All files match their checksums.</source>
        <translation>所有文件均通过校验。</translation>
    </message>
    <message>
        <source>Starting…</source>
        <translation>正在启动…</translation>
    </message>
</context>
<context>
    <name>Originals</name>
    <message>
        <source>These originals are protected by a password. A Word, Excel or other copy is not: anyone who gets it can read and change it. Write such copies?</source>
        <translation>这些原件受密码保护，而 Word、Excel 等副本不受保护：任何拿到副本的人都能阅读和修改。要生成这样的副本吗？</translation>
    </message>
    <message>
        <source>Write Unprotected</source>
        <translation>生成无保护副本</translation>
    </message>
    <message>
        <source>Do Not Write Them</source>
        <translation>不生成</translation>
    </message>
    <message>
        <source>“{}” is not the file that was read: its content differs.</source>
        <translation>“{}”不是当初识别的文件：内容不同。</translation>
    </message>
</context>
<context>
    <name>PagePane</name>
    <message>
        <source>Page</source>
        <translation>页码</translation>
    </message>
    <message>
        <source>Zoom &amp;In</source>
        <translation>放大(&amp;I)</translation>
    </message>
    <message>
        <source>Zoom &amp;Out</source>
        <translation>缩小(&amp;O)</translation>
    </message>
    <message>
        <source>Fit the &amp;Width</source>
        <translation>适合宽度(&amp;W)</translation>
    </message>
    <message>
        <source>&amp;Go to Page</source>
        <translation>转到页(&amp;G)</translation>
    </message>
    <message>
        <source>Draw a &amp;Box</source>
        <translation>框选区域(&amp;B)</translation>
    </message>
    <message>
        <source>Draw a box</source>
        <translation>框选区域</translation>
    </message>
    <message>
        <source>Headings</source>
        <translation>标题</translation>
    </message>
    <message>
        <source>Text</source>
        <translation>正文</translation>
    </message>
    <message>
        <source>Tables</source>
        <translation>表格</translation>
    </message>
    <message>
        <source>Figures</source>
        <translation>图片</translation>
    </message>
    <message>
        <source>Notes</source>
        <translation>注释</translation>
    </message>
    <message>
        <source>Left out</source>
        <translation>已排除</translation>
    </message>
    <message>
        <source>Order</source>
        <translation>顺序</translation>
    </message>
    <message>
        <source>Joins</source>
        <translation>衔接</translation>
    </message>
    <message>
        <source>Figures and formulas</source>
        <translation>图片和公式</translation>
    </message>
    <message>
        <source>Captions, notes and footnotes</source>
        <translation>题注、注释和脚注</translation>
    </message>
    <message>
        <source>Page headers, footers, page numbers and what you left out</source>
        <translation>页眉、页脚、页码以及您排除的内容</translation>
    </message>
    <message>
        <source>The reading order</source>
        <translation>阅读顺序</translation>
    </message>
    <message>
        <source>Arrows where a paragraph or table continues, and lines from captions to their figures</source>
        <translation>箭头表示段落或表格的接续，连线表示题注所属的图表</translation>
    </message>
    <message>
        <source>Legend</source>
        <translation>图例</translation>
    </message>
</context>
<context>
    <name>PagesWidget</name>
    <message>
        <source>Pages</source>
        <translation>页面</translation>
    </message>
</context>
<context>
    <name>PasswordDialog</name>
    <message>
        <source>Password</source>
        <translation>密码</translation>
    </message>
    <message>
        <source>Unlock</source>
        <translation>解锁</translation>
    </message>
    <message>
        <source>The password is not stored. The document&apos;s text is kept in the library without it, until you remove the document.</source>
        <translation>密码不会被保存。文档的文字将不加密地保存在文档库中，直到您移除该文档。</translation>
    </message>
    <message>
        <source>“{}” needs a password.</source>
        <translation>“{}”需要密码。</translation>
    </message>
    <message>
        <source>That password was wrong.</source>
        <translation>密码不正确。</translation>
    </message>
</context>
<context>
    <name>PathField</name>
    <message>
        <source>Browse…</source>
        <translation>浏览…</translation>
    </message>
</context>
<context>
    <name>Pickers</name>
    <message>
        <source>PDFs and images</source>
        <translation>PDF 和图片</translation>
    </message>
</context>
<context>
    <name>Preview</name>
    <message>
        <source>Preview</source>
        <translation>预览</translation>
    </message>
</context>
<context>
    <name>Repairs</name>
    <message>
        <source>&amp;Merge Cells</source>
        <translation>合并单元格(&amp;M)</translation>
    </message>
    <message>
        <source>&amp;Unmerge Cells</source>
        <translation>取消合并单元格(&amp;U)</translation>
    </message>
    <message>
        <source>Split the &amp;Rows</source>
        <translation>拆分行(&amp;R)</translation>
    </message>
    <message>
        <source>Split the &amp;Column</source>
        <translation>拆分列(&amp;C)</translation>
    </message>
    <message>
        <source>&amp;Header Rows</source>
        <translation>表头行(&amp;H)</translation>
    </message>
    <message>
        <source>The Column Hol&amp;ds</source>
        <translation>该列内容(&amp;D)</translation>
    </message>
    <message>
        <source>Use These Columns in Simi&amp;lar Tables…</source>
        <translation>将这些列线用于同类表格(&amp;L)…</translation>
    </message>
    <message>
        <source>Turn It into Te&amp;xt</source>
        <translation>转为文字(&amp;X)</translation>
    </message>
    <message>
        <source>&amp;Join the Rows</source>
        <translation>合并行(&amp;J)</translation>
    </message>
    <message>
        <source>Insert a Row &amp;Above</source>
        <translation>在上方插入行(&amp;A)</translation>
    </message>
    <message>
        <source>Insert a Row &amp;Below</source>
        <translation>在下方插入行(&amp;B)</translation>
    </message>
    <message>
        <source>Delete the Ro&amp;ws</source>
        <translation>删除行(&amp;W)</translation>
    </message>
    <message>
        <source>J&amp;oin the Columns</source>
        <translation>合并列(&amp;O)</translation>
    </message>
    <message>
        <source>Insert a Column on the L&amp;eft</source>
        <translation>在左侧插入列(&amp;E)</translation>
    </message>
    <message>
        <source>Insert a Column on the R&amp;ight</source>
        <translation>在右侧插入列(&amp;I)</translation>
    </message>
    <message>
        <source>Delete the Colum&amp;ns</source>
        <translation>删除列(&amp;N)</translation>
    </message>
    <message>
        <source>That changes nothing in these cells.</source>
        <translation>此操作不会改变这些单元格。</translation>
    </message>
    <message>
        <source>No similar table on another page has different column lines.</source>
        <translation>其他页面上没有列线不同的同类表格。</translation>
    </message>
    <message numerus="yes">
        <source>Give %n table(s) these column lines? Pages: {}</source>
        <translation>
            <numerusform>要将这些列线用于 %n 个表格吗？页码：{}</numerusform>
        </translation>
    </message>
    <message>
        <source>Apply</source>
        <translation>应用</translation>
    </message>
</context>
<context>
    <name>ReportDialog</name>
    <message>
        <source>Report</source>
        <translation>报告</translation>
    </message>
    <message>
        <source>Save as CSV…</source>
        <translation>另存为 CSV…</translation>
    </message>
</context>
<context>
    <name>ReviewPanel</name>
    <message>
        <source>Findings</source>
        <translation>疑点</translation>
    </message>
    <message>
        <source>Type It Myself (E)</source>
        <translation>手动输入 (E)</translation>
    </message>
    <message>
        <source>Show on the Page</source>
        <translation>在页面中显示</translation>
    </message>
    <message>
        <source>Previous (P)</source>
        <translation>上一个 (P)</translation>
    </message>
    <message>
        <source>Next (N)</source>
        <translation>下一个 (N)</translation>
    </message>
    <message>
        <source>Nothing is left to review.</source>
        <translation>没有待校对的内容。</translation>
    </message>
    <message>
        <source>Lists</source>
        <translation>列表</translation>
    </message>
    <message>
        <source>To look at ({})</source>
        <translation>待查看（{}）</translation>
    </message>
    <message>
        <source>Checked and right ({})</source>
        <translation>已核对无误（{}）</translation>
    </message>
    <message>
        <source>Number</source>
        <translation>数字</translation>
    </message>
    <message>
        <source>{} of {}</source>
        <translation>{} / {}</translation>
    </message>
    <message>
        <source>Repair the Table (T)</source>
        <translation>修复表格 (T)</translation>
    </message>
    <message>
        <source>Make It a Table (T)</source>
        <translation>转为表格 (T)</translation>
    </message>
    <message>
        <source>Read It Again (T)</source>
        <translation>重新识别 (T)</translation>
    </message>
    <message>
        <source>Restore It (T)</source>
        <translation>恢复 (T)</translation>
    </message>
    <message>
        <source>Decimal mark: {}</source>
        <translation>小数点：{}</translation>
    </message>
    <message>
        <source>Keep</source>
        <translation>保留</translation>
    </message>
    <message>
        <source>They belong together</source>
        <translation>属于同一内容</translation>
    </message>
    <message>
        <source>Use instead</source>
        <translation>改用</translation>
    </message>
    <message>
        <source>They are separate</source>
        <translation>彼此独立</translation>
    </message>
    <message>
        <source>(nothing)</source>
        <translation>（无）</translation>
    </message>
    <message>
        <source>It is right</source>
        <translation>确认无误</translation>
    </message>
    <message>
        <source>I have seen it</source>
        <translation>知道了</translation>
    </message>
    <message>
        <source>{} means {}</source>
        <translation>{} 表示 {}</translation>
    </message>
    <message>
        <source>{} is between {} and {}</source>
        <translation>{} 介于 {} 和 {} 之间</translation>
    </message>
    <message>
        <source>It appears in several places. Which one?</source>
        <translation>该内容出现在多处，要修改哪一处？</translation>
    </message>
</context>
<context>
    <name>Session</name>
    <message>
        <source>That cannot be done here.</source>
        <translation>此处无法执行该操作。</translation>
    </message>
    <message>
        <source>The correction could not be saved, and was not made: {}</source>
        <translation>修改无法保存，因此未生效：{}</translation>
    </message>
</context>
<context>
    <name>SettingsDialog</name>
    <message>
        <source>Settings</source>
        <translation>设置</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>保存</translation>
    </message>
    <message>
        <source>Same as the system</source>
        <translation>跟随系统</translation>
    </message>
    <message>
        <source>The model if it is installed</source>
        <translation>已安装则使用模型</translation>
    </message>
    <message>
        <source>Appearance</source>
        <translation>外观</translation>
    </message>
    <message>
        <source>Language</source>
        <translation>语言</translation>
    </message>
    <message>
        <source>Light</source>
        <translation>浅色</translation>
    </message>
    <message>
        <source>Dark</source>
        <translation>深色</translation>
    </message>
    <message>
        <source>Theme</source>
        <translation>主题</translation>
    </message>
    <message>
        <source>Conversion</source>
        <translation>转换</translation>
    </message>
    <message>
        <source>Pages are read by</source>
        <translation>页面识别</translation>
    </message>
    <message>
        <source>The built-in reader</source>
        <translation>内置识别器</translation>
    </message>
    <message>
        <source>OvisOCR2, on every page</source>
        <translation>OvisOCR2（每一页）</translation>
    </message>
    <message>
        <source>Structure is decided by</source>
        <translation>结构判断</translation>
    </message>
    <message>
        <source>Rules</source>
        <translation>规则</translation>
    </message>
    <message>
        <source>Summaries are written by</source>
        <translation>摘要生成</translation>
    </message>
    <message>
        <source>Picking sentences</source>
        <translation>摘取原句</translation>
    </message>
    <message>
        <source>The summary model</source>
        <translation>摘要模型</translation>
    </message>
    <message>
        <source>Models run on</source>
        <translation>运行设备</translation>
    </message>
    <message>
        <source>The GPU if possible</source>
        <translation>尽可能使用 GPU</translation>
    </message>
    <message>
        <source>The GPU</source>
        <translation>GPU</translation>
    </message>
    <message>
        <source>The CPU</source>
        <translation>CPU</translation>
    </message>
    <message>
        <source>Runtime</source>
        <translation>运行时</translation>
    </message>
    <message>
        <source>Automatic</source>
        <translation>自动</translation>
    </message>
    <message>
        <source>Languages of scans</source>
        <translation>扫描件的语言</translation>
    </message>
    <message>
        <source>Ask me</source>
        <translation>询问我</translation>
    </message>
    <message>
        <source>Decimal mark, if unclear</source>
        <translation>小数点不明确时</translation>
    </message>
    <message>
        <source>Your own model folders or servers</source>
        <translation>您自己的模型文件夹或服务器</translation>
    </message>
    <message>
        <source>Summary model</source>
        <translation>摘要模型</translation>
    </message>
    <message>
        <source>The installed one</source>
        <translation>已安装的模型</translation>
    </message>
    <message>
        <source>With a server&apos;s /v1 address here, pages and text are sent to that server. If it offers several models, add # and the name of one.</source>
        <translation>如果在此填写服务器的 /v1 地址，页面和文字将发送到该服务器。如果它提供多个模型，请加上 # 和其中一个的名称。</translation>
    </message>
    <message>
        <source>“{}” is neither a folder nor an address that starts with http.</source>
        <translation>“{}”既不是文件夹，也不是以 http 开头的地址。</translation>
    </message>
    <message>
        <source>That model is not installed. Get it under Edit &gt; Models first.</source>
        <translation>该模型尚未安装。请先在“编辑 &gt; 模型”中获取。</translation>
    </message>
</context>
<context>
    <name>StatusBar</name>
    <message>
        <source>Reader: not ready yet</source>
        <translation>识别器：尚未就绪</translation>
    </message>
    <message>
        <source>Reader: {}</source>
        <translation>识别器：{}</translation>
    </message>
    <message>
        <source>built-in</source>
        <translation>内置</translation>
    </message>
    <message>
        <source>Structure: {}</source>
        <translation>结构：{}</translation>
    </message>
    <message>
        <source>rules</source>
        <translation>规则</translation>
    </message>
    <message>
        <source>Device: {}</source>
        <translation>设备：{}</translation>
    </message>
    <message>
        <source>Watching {}</source>
        <translation>正在监视 {}</translation>
    </message>
    <message>
        <source>Pages are sent to your server {}</source>
        <translation>页面将发送到您的服务器 {}</translation>
    </message>
    <message>
        <source>Nothing leaves this computer</source>
        <translation>数据不会离开本机</translation>
    </message>
</context>
<context>
    <name>StructurePanel</name>
    <message>
        <source>No headings yet. Select a block on the page and make it one.</source>
        <translation>还没有标题。可在页面上选中内容块并设为标题。</translation>
    </message>
    <message>
        <source>Sidebar</source>
        <translation>侧边栏</translation>
    </message>
    <message>
        <source>Headings</source>
        <translation>标题</translation>
    </message>
    <message>
        <source>Pages</source>
        <translation>页面</translation>
    </message>
    <message>
        <source>Preview</source>
        <translation>预览</translation>
    </message>
</context>
<context>
    <name>TablesPanel</name>
    <message>
        <source>Join or Split</source>
        <translation>合并或拆分</translation>
    </message>
    <message>
        <source>Tables</source>
        <translation>表格</translation>
    </message>
    <message>
        <source>No table was found. To make one, draw a box on the page or select its text there.</source>
        <translation>未发现表格。如需创建，请在页面上框选区域或选中其中的文字。</translation>
    </message>
    <message>
        <source>More</source>
        <translation>更多</translation>
    </message>
    <message>
        <source>Drag a line to move it, click a ruler to add one, and double-click a line to remove it.</source>
        <translation>拖动表格线可移动，单击标尺可添加，双击表格线可删除。</translation>
    </message>
    <message>
        <source>Joined</source>
        <translation>已合并</translation>
    </message>
    <message>
        <source>Apart</source>
        <translation>未合并</translation>
    </message>
    <message>
        <source>Sum: {}</source>
        <translation>求和：{}</translation>
    </message>
    <message>
        <source>Numbers: {}</source>
        <translation>数值个数：{}</translation>
    </message>
    <message>
        <source>Not counted: {}</source>
        <translation>未计入：{}</translation>
    </message>
</context>
<context>
    <name>TextDialog</name>
    <message>
        <source>Edit the Formula</source>
        <translation>编辑公式</translation>
    </message>
    <message>
        <source>Edit the Text</source>
        <translation>编辑文字</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>保存</translation>
    </message>
    <message>
        <source>Split at the Cursor</source>
        <translation>在光标处拆分</translation>
    </message>
    <message>
        <source>Type LaTeX. Ctrl+Enter saves.</source>
        <translation>请输入 LaTeX。按 Ctrl+Enter 保存。</translation>
    </message>
    <message>
        <source>Ctrl+Enter saves.</source>
        <translation>按 Ctrl+Enter 保存。</translation>
    </message>
    <message>
        <source>Put the cursor where the second paragraph starts.</source>
        <translation>请将光标放在第二段的开头。</translation>
    </message>
    <message>
        <source>It could not be saved. Copy your text before you close this.</source>
        <translation>无法保存。关闭前请先复制您输入的文字。</translation>
    </message>
</context>
<context>
    <name>Thumbnails</name>
    <message>
        <source>Thumbnails</source>
        <translation>缩略图</translation>
    </message>
</context>
<context>
    <name>Welcome</name>
    <message>
        <source>Drop PDFs, scans or whole folders here</source>
        <translation>将 PDF、扫描件或整个文件夹拖到这里</translation>
    </message>
    <message>
        <source>They become Word, Excel or searchable PDF files on this computer. Nothing is uploaded.</source>
        <translation>它们会在本机转换为 Word、Excel 或可搜索的 PDF 文件，不会上传任何内容。</translation>
    </message>
    <message>
        <source>Try the Sample</source>
        <translation>试用示例</translation>
    </message>
    <message>
        <source>Choose Files…</source>
        <translation>选择文件…</translation>
    </message>
    <message>
        <source>Choose a Folder…</source>
        <translation>选择文件夹…</translation>
    </message>
    <message>
        <source>Getting Started</source>
        <translation>入门指南</translation>
    </message>
</context>
<context>
    <name>Words</name>
    <message>
        <source>Heading</source>
        <translation>标题</translation>
    </message>
    <message>
        <source>Paragraph</source>
        <translation>段落</translation>
    </message>
    <message>
        <source>List item</source>
        <translation>列表项</translation>
    </message>
    <message>
        <source>Code</source>
        <translation>代码</translation>
    </message>
    <message>
        <source>Formula</source>
        <translation>公式</translation>
    </message>
    <message>
        <source>Table</source>
        <translation>表格</translation>
    </message>
    <message>
        <source>Figure</source>
        <translation>图片</translation>
    </message>
    <message>
        <source>Caption</source>
        <translation>题注</translation>
    </message>
    <message>
        <source>Note to a table or figure</source>
        <translation>图表注释</translation>
    </message>
    <message>
        <source>Footnote</source>
        <translation>脚注</translation>
    </message>
    <message>
        <source>Contents entry</source>
        <translation>目录项</translation>
    </message>
    <message>
        <source>Side note</source>
        <translation>旁注</translation>
    </message>
    <message>
        <source>Comment</source>
        <translation>批注</translation>
    </message>
    <message>
        <source>Could not be read</source>
        <translation>无法识别</translation>
    </message>
    <message>
        <source>Page header</source>
        <translation>页眉</translation>
    </message>
    <message>
        <source>Page footer</source>
        <translation>页脚</translation>
    </message>
    <message>
        <source>Page number</source>
        <translation>页码</translation>
    </message>
    <message>
        <source>Line numbers</source>
        <translation>行号</translation>
    </message>
    <message>
        <source>Watermark</source>
        <translation>水印</translation>
    </message>
    <message>
        <source>Left out</source>
        <translation>已排除</translation>
    </message>
    <message>
        <source>The file was damaged</source>
        <translation>文件曾损坏</translation>
    </message>
    <message>
        <source>A page could not be read</source>
        <translation>有页面无法识别</translation>
    </message>
    <message>
        <source>Unreadable text</source>
        <translation>无法识别的文字</translation>
    </message>
    <message>
        <source>Uncertain words</source>
        <translation>不确定的字词</translation>
    </message>
    <message>
        <source>The PDF&apos;s text was wrong</source>
        <translation>PDF 自带文字有误</translation>
    </message>
    <message>
        <source>Unknown characters</source>
        <translation>未知字符</translation>
    </message>
    <message>
        <source>Two readings differ</source>
        <translation>两种识别结果不一致</translation>
    </message>
    <message>
        <source>Formula kept as a picture</source>
        <translation>公式保留为图片</translation>
    </message>
    <message>
        <source>Broken formula</source>
        <translation>公式不完整</translation>
    </message>
    <message>
        <source>Skipped text was put back</source>
        <translation>已补回漏掉的文字</translation>
    </message>
    <message>
        <source>Text not seen on the page</source>
        <translation>页面上未见的文字</translation>
    </message>
    <message>
        <source>The model gave no answer</source>
        <translation>模型未给出结果</translation>
    </message>
    <message>
        <source>The model and the rules differ</source>
        <translation>模型与规则不一致</translation>
    </message>
    <message>
        <source>Uncertain join</source>
        <translation>不确定的合并</translation>
    </message>
    <message>
        <source>Perhaps the wrong original</source>
        <translation>原件可能不对</translation>
    </message>
    <message>
        <source>Missing picture</source>
        <translation>图片缺失</translation>
    </message>
    <message>
        <source>A correction no longer fits</source>
        <translation>有修改不再适用</translation>
    </message>
    <message>
        <source>Hidden text</source>
        <translation>隐藏的文字</translation>
    </message>
    <message>
        <source>Attachments</source>
        <translation>附件</translation>
    </message>
    <message>
        <source>A form without its layout</source>
        <translation>不含版式的表单</translation>
    </message>
    <message>
        <source>Text may be missing</source>
        <translation>可能缺少文字</translation>
    </message>
    <message>
        <source>Text that is not printed</source>
        <translation>页面上没有的文字</translation>
    </message>
    <message>
        <source>Doubtful structure</source>
        <translation>结构存疑</translation>
    </message>
    <message>
        <source>Does not add up</source>
        <translation>数字对不上</translation>
    </message>
    <message>
        <source>Stays text in Excel</source>
        <translation>在 Excel 中仍为文本</translation>
    </message>
    <message>
        <source>Converted</source>
        <translation>已转换</translation>
    </message>
    <message>
        <source>Converted with findings</source>
        <translation>已转换，有疑点</translation>
    </message>
    <message>
        <source>Skipped</source>
        <translation>已跳过</translation>
    </message>
    <message>
        <source>Failed</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>Word, to edit</source>
        <translation>Word，可编辑</translation>
    </message>
    <message>
        <source>Excel, with a sheet for each table</source>
        <translation>Excel，每张表格一个工作表</translation>
    </message>
    <message>
        <source>Searchable PDF, with bookmarks</source>
        <translation>可搜索的 PDF，含书签</translation>
    </message>
    <message>
        <source>Web page, in one file</source>
        <translation>单文件网页</translation>
    </message>
    <message>
        <source>Markdown</source>
        <translation>Markdown</translation>
    </message>
    <message>
        <source>JSON, with boxes and findings</source>
        <translation>JSON，含位置和疑点</translation>
    </message>
    <message>
        <source>Chunks for retrieval</source>
        <translation>检索用分块</translation>
    </message>
    <message>
        <source>MinerU-Popo tree</source>
        <translation>MinerU-Popo 文档树</translation>
    </message>
    <message>
        <source>A point, as in 1,234.50</source>
        <translation>点，如 1,234.50</translation>
    </message>
    <message>
        <source>A comma, as in 1.234,50</source>
        <translation>逗号，如 1.234,50</translation>
    </message>
    <message>
        <source>Whole file</source>
        <translation>整个文件</translation>
    </message>
    <message>
        <source>Page {}</source>
        <translation>第 {} 页</translation>
    </message>
    <message>
        <source>From an earlier version of Pageloom</source>
        <translation>来自较早版本的 Pageloom</translation>
    </message>
    <message>
        <source>Built-in reader</source>
        <translation>内置识别器</translation>
    </message>
    <message>
        <source>&amp;Bold</source>
        <translation>加粗(&amp;B)</translation>
    </message>
    <message>
        <source>&amp;Italic</source>
        <translation>倾斜(&amp;I)</translation>
    </message>
    <message>
        <source>Under&amp;line</source>
        <translation>下划线(&amp;L)</translation>
    </message>
    <message>
        <source>Stri&amp;ke Through</source>
        <translation>删除线(&amp;K)</translation>
    </message>
    <message>
        <source>What the document shows</source>
        <translation>以文档为准</translation>
    </message>
    <message>
        <source>Numbers such as 1,234.56</source>
        <translation>形如 1,234.56 的数字</translation>
    </message>
    <message>
        <source>Numbers such as 1.234,56</source>
        <translation>形如 1.234,56 的数字</translation>
    </message>
    <message>
        <source>Dates with the day first</source>
        <translation>日在前的日期</translation>
    </message>
    <message>
        <source>Dates with the month first</source>
        <translation>月在前的日期</translation>
    </message>
    <message>
        <source>Text</source>
        <translation>文本</translation>
    </message>
</context>
<context>
    <name>WrittenFiles</name>
    <message>
        <source>Update</source>
        <translation>更新</translation>
    </message>
    <message>
        <source>Write Again</source>
        <translation>重新生成</translation>
    </message>
    <message>
        <source>Write Unprotected…</source>
        <translation>生成无保护副本…</translation>
    </message>
    <message>
        <source>Folder</source>
        <translation>文件夹</translation>
    </message>
    <message>
        <source>To be written: {}</source>
        <translation>待生成：{}</translation>
    </message>
    <message>
        <source>Export can save it elsewhere</source>
        <translation>可通过“导出”保存到别处</translation>
    </message>
    <message>
        <source>A copy would lack the original&apos;s protection</source>
        <translation>副本将不具备原件的密码保护</translation>
    </message>
    <message>
        <source>Written before the latest changes</source>
        <translation>生成于最近的更改之前</translation>
    </message>
    <message>
        <source>Moved or deleted since it was written</source>
        <translation>生成之后已被移动或删除</translation>
    </message>
    <message>
        <source>No tables, so no workbook</source>
        <translation>没有表格，未生成工作簿</translation>
    </message>
</context>
</TS>
