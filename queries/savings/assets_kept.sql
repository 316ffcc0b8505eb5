-- The resources that are worth reading day by day. Ruled out are those that cost too little, those that a service
-- manages, but for scale sets, and those whose machine still runs. With .Resources, all of those are kept.
meters as (
    -- The patterns are tried once for each meter, and not for each line.
    select service, subcategory, meter
        {{- range $i, $kind := .Kinds}},
        regexp_extract(spelt, {{text .Meters}}) <> '' as is_{{$i}},
        {{with .Telling}}regexp_extract(spelt, {{text .}}) <> ''{{else}}true{{end}} as tells_{{$i}}
        {{- end}}
    from (
        select *, concat_ws(' > ', {{folded "service"}}, {{folded "subcategory"}}, {{folded "meter"}}) as spelt
        from (select distinct service, subcategory, meter from {{totals .Scope}})
    )
),
seen as (
    select resource, kind, max(subscription) as subscription, max(resource_name) as name,
        bool_or(coalesce(managed, false)) as managed,
        max(case when quantity > 0 then date_diff('day', {{date .Scope.Period.Last}}, "month") + floor(log2(days)) end) as last_day,
        sum(case when "month" >= {{date .Lately}} and case kind
            {{- range $i, $kind := .Kinds}} when {{text .Name}} then tells_{{$i}}{{end}} end
            then cast(cost as double) else 0
        end) as lately
    from ({{include "savings/asset_lines.sql" .}})
    group by resource, kind
),
kept as (
    select resource, kind
    from seen
{{- if not .Resources}}
    where (not managed or resource like '%/virtualmachinescalesets/%') and (
    {{- range $i, $kind := .Kinds}}
        {{if $i}}or {{end}}kind = {{text .Name}}
        {{- if .Least}} and lately >= {{printf "%e" .Least}} * {{printf "%e" $.Dollar}}{{end}}
        {{- with .Owner}} and concat(subscription, '/'
            {{- range $kind.OwnerGroups}}, coalesce(regexp_extract(name, {{text $kind.Owner.String}}, {{.}}), ''){{end}})
            in (select concat(subscription, '/', name) from seen where kind = 'machine' and last_day <= -7)
        {{- end}}
    {{- end}}
    )
{{- end}}
)
