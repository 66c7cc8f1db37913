<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<generator>docfresh</generator>
<id>{{ urn() }}</id>
<title>Changes to {{ sheet.name }}</title>
<author><name>{{ sheet.name }}</name></author>
<updated>{{ updated }}T00:00:00Z</updated>
{% for edition in editions %}
<entry>
<id>{{ urn(edition.date | string) }}</id>
<title>{{ sheet.name }}, {{ title(edition) }}</title>
<updated>{{ edition.date }}T00:00:00Z</updated>
<content type="html">{% filter forceescape %}
{% for change in edition.changes %}
{% if loop.changed(change.kind) %}{{ "</ul>" | safe if not loop.first }}<h3>{{ change.kind | capitalize }}</h3><ul>
{% endif %}
<li>{{ html.with_markup(change.text) }}</li>
{% endfor %}
</ul>{% endfilter %}</content>
</entry>
{% endfor %}
</feed>
