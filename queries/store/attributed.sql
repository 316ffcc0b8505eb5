-- Adds what spend works out to a relation of series: family and runtime from the meter, owner and pipeline from the
-- resource ID, one ID for each region, and the details in their own types.
-- It runs on every question, so a newer catalogue applies to an old store.
select
    * replace ({{regionID "region"}} as region{{range details}}, nullif({{.Name}}, '')::{{type .}} as {{.Name}}{{end}}),
    regexp_extract(rtrim(resource, '/'), '[^/]*$') as resource_name,
    case
        -- An "in" list would become a join, which runs the catalogue even for a question that needs none of it.
        when strpos(concat_ws(',', '', {{families "runtime"}}, ''), ',' || family || ',') = 0 then ''
        when meter_words like 'self hosted%' or meter_words like 'on premises%' then 'self-hosted'
        when meter_words like '%managed vnet%' then 'managed-vnet'
        else 'azure'
    end as runtime
from (
    select
        *,
        coalesce(
        {{- $services := catalogue}}
        {{- range $services}}{{if .Rules}}
            case when service_words like {{text .Pattern}} then case
            {{- range .Rules}}
                when true
                {{- with .Subcategory}} and subcategory_words like {{text .}}{{end}}
                {{- with .Meter}} and meter_words like {{text .}}{{end}} then {{text .Family}}
            {{- end}}
            end end,
        {{- end}}{{end}}
            case
            {{- range $services}}{{if .Rest}}
                when service_words like {{text .Pattern}} then {{text .Rest}}
            {{- end}}{{end}}
                else 'other'
            end
        ) as family,
        -- With billing by pipeline, a factory's lines carry its ID plus /pipelines/NAME or /triggers/NAME.
        case when resource_id like '%/microsoft.datafactory/%'
            then regexp_replace(resource_id, '(/microsoft\.datafactory/[^/]+/[^/]+)/.*', '\1')
            else resource_id
        end as resource,
        case when resource_id like '%/microsoft.datafactory/%'
            then regexp_extract(resource_id, '/microsoft\.datafactory/[^/]+/[^/]+/pipelines/(.+)', 1)
            else ''
        end as pipeline
    from (
        select
            *,
            {{folded "service"}} as service_words,
            {{folded "subcategory"}} as subcategory_words,
            {{folded "meter"}} as meter_words
        from ({{.}})
    )
)
