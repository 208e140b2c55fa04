<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% macro style(id, name, paragraph, run) %}
<w:style w:type="paragraph" w:styleId="{{ id }}"><w:name w:val="{{ name }}"/><w:basedOn w:val="Normal"/><w:qFormat/><w:pPr>{{ paragraph|safe }}</w:pPr><w:rPr>{{ run|safe }}</w:rPr></w:style>
{% endmacro %}
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman" w:eastAsia="Yu Mincho" w:cs="Times New Roman"/><w:sz w:val="21"/><w:lang w:val="en-US" w:eastAsia="ja-JP"/></w:rPr></w:rPrDefault></w:docDefaults>
<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/><w:pPr><w:spacing w:after="120"/></w:pPr></w:style>
{% for level in range(1, 10) %}
{{ style("Heading%d" % level, "heading %d" % level, '<w:keepNext/><w:spacing w:before="220" w:after="100"/><w:outlineLvl w:val="%d"/>' % (level - 1), '<w:b/><w:sz w:val="%d"/>' % [28 - 2 * level, 21]|max) }}
{% endfor %}
{% for depth in range(1, 5) %}
{{ style("Indent%d" % depth, "Indent %d" % depth, '<w:ind w:left="%d"/>' % (400 * depth), "") }}
{% endfor %}
{{ style("Lead", "Lead Sentence", "<w:keepNext/>", "<w:b/><w:i/>") }}
{{ style("Cell", "Table Text", '<w:spacing w:before="20" w:after="20"/>', '<w:sz w:val="17"/>') }}
{{ style("CellHeading", "Table Heading", '<w:keepNext/><w:spacing w:before="20" w:after="20"/><w:jc w:val="center"/>', '<w:b/><w:sz w:val="17"/>') }}
{{ style("CellFigure", "Table Figure", '<w:spacing w:before="20" w:after="20"/><w:jc w:val="right"/>', '<w:sz w:val="17"/>') }}
<w:style w:type="table" w:styleId="Grid"><w:name w:val="Table Grid"/><w:tblPr><w:tblBorders>
{% for side in ("top", "left", "bottom", "right", "insideH", "insideV") %}<w:{{ side }} w:val="single" w:sz="4" w:color="BFBFBF"/>{% endfor %}
</w:tblBorders><w:tblCellMar><w:left w:w="50" w:type="dxa"/><w:right w:w="50" w:type="dxa"/></w:tblCellMar></w:tblPr></w:style>
</w:styles>
