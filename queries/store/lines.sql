-- A row per exported line: the columns of the costs and amortized_costs views.
select
    unnest(dates) as date, unnest(costs) as cost, currency, unnest(quantities) as quantity, unit,
    service, subcategory, meter, meter_id, family, runtime, product,
    resource, resource_name, resource_id, pipeline, resource_group, subscription, subscription_name, region,
    charge_type, pricing_model, commitment, customer, cost_center, billing_account, billing_profile,
    exchange_rate, layout, tags
from ({{include "store/attributed.sql" .}})
