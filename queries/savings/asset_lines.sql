-- The lines of the kinds that the saving rules say they read, and whether a service manages their resource.
-- It needs the relation meters of assets_kept.sql.
select *,
    false{{range managedGroups}} or strpos(resource_group, {{text .}}) = 1{{end}}
    {{- range .ManagedTags}} or {{$.Scope.Value (tagDimension .)}} <> ''{{end}}
        or lower({{.Scope.Value (tagDimension "vendor")}}) = 'databricks' as managed
from (
    select *, case
        {{- range $i, $kind := .Kinds}}
            when is_{{$i}} and strpos(resource_id, {{text .Types}}) > 0 then {{text .Name}}
        {{- end}}
        end as kind
    from (
        select *
        from {{totals .Scope}}
        where charge_type = 'Usage' and resource_id <> '' and regexp_extract({{folded "service"}}, {{text .Services}}) <> ''
        {{- with .Resources}} and resource in ({{texts .}})
        {{- else}}
            -- Most lines of a large bill end here. A test of one column is made in the scan, which then skips their tags.
            and (resource_id like '%/virtualmachinescalesets/%' or true
            {{- range managedGroups}} and strpos(resource_id, {{text (print "/resourcegroups/" .)}}) = 0{{end}})
        {{- end}}
    ) as used
    join meters using (service, subcategory, meter)
)
where kind is not null
