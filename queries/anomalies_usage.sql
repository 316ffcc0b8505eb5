-- Usage, with a name for its meter that neither letter case nor a renaming changes.
select
    subscription, resource, service, subcategory, meter, meter_id, cost, {{if .Daily}}"date",{{end}}
    {{if .Renamed}}case
        {{- range .Renamed}}
        when meter_id = {{text .ID}} and name = lower({{text .Old}}) then lower({{text .Latest}})
        {{- end}}
        else name end as {{end}}name
from (
    select *, lower(service || '/' || subcategory || '/' || meter) as name
    from {{if .Daily}}{{lines .Scope}}{{else}}{{totals .Scope}}{{end}}
    where charge_type = 'Usage' or charge_type like 'Unused%'
)
