<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<w:comments xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
{% for lines in comments %}
<w:comment w:id="{{ loop.index0 }}" w:author="phrasemover" w:date="{{ now }}" w:initials="pm">
{% for line in lines %}
<w:p><w:r>{% if loop.first %}<w:rPr><w:b/></w:rPr>{% endif %}<w:t xml:space="preserve">{{ line }}</w:t></w:r></w:p>
{% endfor %}
</w:comment>
{% endfor %}
</w:comments>
