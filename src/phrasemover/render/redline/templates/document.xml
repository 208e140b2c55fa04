<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% macro revision() %}w:id="{{ next_id() }}" w:author="phrasemover" w:date="{{ now }}"{% endmacro %}
{% macro paragraph(item, name, old_name) %}
<w:p><w:pPr><w:pStyle w:val="{{ name }}"/>
{% if item.state != "kept" %}<w:rPr><w:{{ item.state }} {{ revision() }}/></w:rPr>{% endif %}
{% if old_name != name %}<w:pPrChange {{ revision() }}><w:pPr><w:pStyle w:val="{{ old_name }}"/></w:pPr></w:pPrChange>{% endif %}
</w:pPr>
{% for run in item.runs %}
{% if run.comment is defined %}
<w:commentRange{{ "End" if run.is_end else "Start" }} w:id="{{ run.comment }}"/>
{% if run.is_end %}<w:r><w:commentReference w:id="{{ run.comment }}"/></w:r>{% endif %}
{% elif run.state == "kept" %}
<w:r><w:t xml:space="preserve">{{ run.text }}</w:t></w:r>
{% else %}
{% set tag = "delText" if run.state == "del" else "t" %}
<w:{{ run.state }} {{ revision() }}><w:r><w:{{ tag }} xml:space="preserve">{{ run.text }}</w:{{ tag }}></w:r></w:{{ run.state }}>
{% endif %}
{% endfor %}
</w:p>
{% endmacro %}
<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>
{% for item in body %}
{% if item.rows is defined %}
<w:tbl><w:tblPr><w:tblStyle w:val="Grid"/><w:tblW w:w="5000" w:type="pct"/><w:tblLayout w:type="fixed"/></w:tblPr>
<w:tblGrid>{% for width in widths(item) %}<w:gridCol w:w="{{ width }}"/>{% endfor %}</w:tblGrid>
{% set top = namespace(heads=true) %}
{% for row in item.rows %}
{% set top.heads = top.heads and row.role == "header" %}
<w:tr><w:trPr>{% if top.heads %}<w:tblHeader/>{% endif %}{% if row.state != "kept" %}<w:{{ row.state }} {{ revision() }}/>{% endif %}</w:trPr>
{% for cell in row.cells %}
{% set name = cell_style(row, cell) %}
<w:tc>{% if cell.span > 1 %}<w:tcPr><w:gridSpan w:val="{{ cell.span }}"/></w:tcPr>{% endif %}
{% for part in cell.paragraphs %}{{ paragraph(part, name, name) }}{% endfor %}
</w:tc>
{% endfor %}
</w:tr>
{% endfor %}
</w:tbl>
{# Word would join two tables that touch, and a body cannot end in one. #}
<w:p><w:pPr><w:pStyle w:val="Cell"/>{% if item.state != "kept" %}<w:rPr><w:{{ item.state }} {{ revision() }}/></w:rPr>{% endif %}</w:pPr></w:p>
{% else %}
{{ paragraph(item, style(item.block), style(item.old_block)) }}
{% endif %}
{% endfor %}
<w:p/>
<w:sectPr><w:pgSz {{ ('w:w="11906" w:h="16838"' if lang == "ja" else 'w:w="12240" w:h="15840"')|safe }}/><w:pgMar w:top="1300" w:right="1150" w:bottom="1300" w:left="1150" w:header="720" w:footer="720" w:gutter="0"/></w:sectPr>
</w:body></w:document>
