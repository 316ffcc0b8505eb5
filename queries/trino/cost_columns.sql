{{/* The columns of the costs view, in the order of store/lines.sql. */ -}}
date, cost, currency, quantity, unit, service, subcategory, meter, meter_id, family, runtime, product,
resource, resource_name, resource_id, pipeline, resource_group, subscription, subscription_name, region,
charge_type, pricing_model, commitment, customer, cost_center, billing_account, billing_profile,
exchange_rate, layout, tags
