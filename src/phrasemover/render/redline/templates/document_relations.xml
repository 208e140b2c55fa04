<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
{% for name in ("comments", "styles", "settings") %}
<Relationship Id="rId{{ loop.index }}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{{ name }}" Target="{{ name }}.xml"/>
{% endfor %}
</Relationships>
