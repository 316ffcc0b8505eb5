-- The lines of the kinds that the saving rules say they read, and whether a service manages their resource.
select *,
    regexp_extract(resource_group, '^(databricks-rg-|mc_|azurebatch-|azurebackuprg_|synapseworkspace-managedrg-)') <> ''
    {{- range .ManagedTags}} or {{$.Scope.Value (tagDimension .)}} <> ''{{end}}
        or lower({{.Scope.Value (tagDimension "vendor")}}) = 'databricks' as managed
from (
    select *, case
        {{- range .Kinds}}
            when strpos(resource, {{text .Types}}) > 0 and regexp_extract(spelt, {{text .Meters}}) <> '' then {{text .Name}}
        {{- end}}
        end as kind
    from (
        select *, concat_ws(' > ', {{folded "service"}}, {{folded "subcategory"}}, {{folded "meter"}}) as spelt
        from {{totals .Scope}}
        where charge_type = 'Usage' and resource <> '' and regexp_extract({{folded "service"}}, {{text .Services}}) <> ''
        {{- with .Resources}} and resource in ({{texts .}}){{end}}
    )
)
where kind is not null
