{{/* A column's text as JSON, so that one odd line cannot fail a query. Some exports leave out the outer braces. */ -}}
case
    when {{.}} = '' then null
    when json_valid({{.}}) then {{.}}
    when json_valid('{' || {{.}} || '}') then '{' || {{.}} || '}'
    else to_json({{.}})::varchar
end
