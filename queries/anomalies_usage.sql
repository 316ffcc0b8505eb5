-- Usage, with a name for its meter that neither letter case nor a renaming changes.
select
    *,
    {{if .Renamed}}case
        {{- range .Renamed}}
        when meter_id = {{text .ID}} and spelt = lower({{text .Old}}) then lower({{text .Latest}})
        {{- end}}
        else spelt end{{else}}spelt{{end}} as name
from (
    select *, lower(service) || '/' || lower(subcategory) || '/' || lower(meter) as spelt
    from {{totals .Scope}}
    where charge_type = 'Usage' or charge_type like 'Unused%'
)
