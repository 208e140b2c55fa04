<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
{% for name in ("document", "comments", "styles", "settings") %}
<Override PartName="/word/{{ name }}.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.{{ name }}{{ '.main' if loop.first }}+xml"/>
{% endfor %}
</Types>
