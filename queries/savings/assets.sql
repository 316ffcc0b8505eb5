-- A selection for usage.sql: the meters that the saving rules say they read, held by resource.
-- A resource that costs too little to advise on is ruled out here, and so is any that a service manages, but for scale
-- sets. With .Resources it gives those alone, whatever they cost.
-- part is "KIND|MANAGED|OWN LICENCE|VCPUS|ENVIRONMENT|SUBSCRIPTION NAME".
with named as (
    select *, case
        {{- range .Kinds}}
            when regexp_extract(resource, {{text .Types}}) <> ''
                and regexp_extract(spelt, {{text .Meters}}) <> '' then {{text .Name}}
        {{- end}}
        end as kind
    from (
        select *, concat_ws(' > ', {{folded "service"}}, {{folded "subcategory"}}, {{folded "meter"}}) as spelt
        from {{totals .Scope}}
        where charge_type = 'Usage' and resource <> '' and regexp_extract({{folded "service"}}, {{text .Services}}) <> ''
        {{- with .Resources}} and resource in ({{texts .}}){{end}}
    )
),
read as (
    select *,
        regexp_extract(resource_group, '^(databricks-rg-|mc_|azurebatch-|azurebackuprg_|synapseworkspace-managedrg-)') <> ''
        {{- range .ManagedTags}} or {{$.Scope.Value (tagDimension .)}} <> ''{{end}}
            or lower({{.Scope.Value (tagDimension "vendor")}}) = 'databricks' as managed
    from named
    where kind is not null
),
kept as (
    select resource, kind
    from read
    group by resource, kind
{{- if not .Resources}}
    having (not bool_or(coalesce(managed, false)) or resource like '%/virtualmachinescalesets/%') and case kind
    {{- range .Kinds}}{{if .Least}}
        when {{text .Name}} then sum(case
            when "month" >= {{date $.Lately}} and regexp_extract(spelt, {{text .Telling}}) <> '' then cast(cost as double) else 0
        end) >= {{printf "%e" .Least}} * {{printf "%e" $.Dollar}}
    {{- end}}{{end}}
        else true
    end
{{- end}}
)
select *, resource as holder,
    concat_ws('|', kind, case when managed then 'managed' else '' end,
        case when additional_info like '%BYOL%' then 'own' else '' end,
        coalesce(regexp_extract(additional_info, '"VCPUs": ?"?([0-9]+)', 1), ''),
        replace(lower(coalesce({{range .StageTags}}nullif({{$.Scope.Value (tagDimension .)}}, ''), {{end}}'')), '|', ' '),
        lower(subscription_name)) as part
from read join kept using (resource, kind)
