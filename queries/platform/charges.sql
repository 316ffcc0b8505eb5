-- The daily charges that pipelines can cause: all of Data Factory, and Synapse's pipelines, data flows and Spark.
-- With .Wide, also the services around them, and pipeline is then just one of those that the bill names.
select
    "date", resource, max(pipeline), {{if .Wide}}false{{else}}resource_id like '%/triggers/%'{{end}},
    subcategory, meter, family, runtime, unit, charge_type = 'Usage', pricing_model in ('Reservation', 'SavingsPlan'),
    cast(coalesce(max(exchange_rate), 0) as varchar), cast(sum(cost) as varchar), cast(coalesce(sum(quantity), 0) as varchar)
from {{lines .Scope}}
where {{folded "service"}} like 'azure data factory%'
    or family in ('cloud-data-movement', 'self-hosted-data-movement', 'orchestration', 'pipeline-activity',
                  'external-activity', 'data-flow-vcore', 'spark-vcore')
{{- if .Wide}}
    or family in ('ssis', 'dedicated-sql', 'serverless-sql', 'data-explorer')
    or resource like '%/microsoft.kusto/clusters/%'
    or lower(meter) like '%data stored' and regexp_extract({{folded "concat(service, ' ', subcategory)"}}, 'data lake|hierarchical namespace|onelake') <> ''
{{- end}}
group by 1, 2, {{if not .Wide}}pipeline, 4, {{end}}5, 6, 7, 8, 9, 10, 11
order by 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
