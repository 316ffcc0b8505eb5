-- A selection for usage.sql, after assets_kept.sql: what the saving rules read, held by resource.
-- part is "KIND|MANAGED|OWN LICENCE|VCPUS|ENVIRONMENT|SUBSCRIPTION NAME".
select *, resource as holder,
    concat_ws('|', kind, case when managed then 'managed' else '' end,
        case when additional_info like '%BYOL%' then 'own' else '' end,
        coalesce(regexp_extract(additional_info, '"VCPUs": ?"?([0-9]+)', 1), ''),
        replace(lower(coalesce({{range .StageTags}}nullif({{$.Scope.Value (tagDimension .)}}, ''), {{end}}'')), '|', ' '),
        lower(subscription_name)) as part
from ({{include "savings/asset_lines.sql" .}}) as charged
join kept using (resource, kind)
