-- A selection for usage.sql: what pipelines can cause. That is all of Data Factory, and Synapse's pipelines, data flows
-- and Spark. With .Wide, also the services around them, and pipeline is then just one of those that the bill names.
select *, resource as holder,
    {{if .Wide}}case when pipeline <> '' then 'pipeline' else '' end
    {{- else}}case when resource_id like '%/triggers/%' then 'trigger' when pipeline <> '' then 'pipeline ' || pipeline else '' end
    {{- end}} as part
from {{totals .Scope}}
where {{servicesOf "runs"}} and ({{folded "service"}} like 'azure data factory%' or family in ({{families "runs"}}))
{{- if .Wide}}
    or {{servicesOf "advice"}} and family in ({{families "advice"}})
    or resource_id like '%/microsoft.kusto/clusters/%'
    or lower(meter) like '%data stored' and regexp_extract({{folded "concat(service, ' ', subcategory)"}}, 'data lake|hierarchical namespace|onelake') <> ''
{{- end}}
