-- The cost in each period of the meters that drive a change, by resource. Where there are .Many, only those of a row
-- and meter that moved most either way are given, and those that name pipelines.
{{- $of := printf "%s, case when meter_id = '' then lower(meter) else meter_id end, charge_type <> 'Usage'" .Owners}}
{{- if .Many}}
with charged as (
    {{- range $i, $p := .Periods}}{{if $i}}
    union all{{end}}
    select {{hash $of}} as driver, {{hash "resource"}} as id, {{printf "%e" .Weight}} * cast(cost as double) as moved
    from {{totals ($.Scope.During .Period)}}
    {{- with $.Kept}} where cast({{hash $.Owners}} as varchar) in ({{texts .}}){{end}}
    {{- end}}
),
leaders as (
    select {{hash "driver, id"}} as leader
    from (
        select driver, id, rank() over (partition by driver order by sum(moved), id) as fall,
            rank() over (partition by driver order by sum(moved) desc, id) as rise
        from charged
        group by driver, id
    )
    where fall <= {{.Most}} or rise <= {{.Most}}
)
{{- end}}
{{- range $i, $p := .Periods}}{{if $i}}
union all{{end}}
select {{include "group_columns.sql" $}}, {{$i}}, resource, max(pipeline) <> '',
    charge_type <> 'Usage' and charge_type not like 'Unused%', cast(sum(cost) as varchar)
from {{totals ($.Scope.During .Period)}}
{{- if $.Many}}
where pipeline <> '' or {{hash (printf "%s, %s" (hash $of) (hash "resource"))}} in (select leader from leaders)
{{- end}}
group by {{include "group_columns.sql" $}}, resource, charge_type
{{- end}}
