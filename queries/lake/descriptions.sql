{{/* The columns of the costs view that describe a line. */ -}}
currency, unit, service, subcategory, meter, meter_id, family, runtime, product,
resource, resource_name, resource_id, pipeline, resource_group, subscription, subscription_name, region,
charge_type, pricing_model, commitment, customer, cost_center, billing_account, billing_profile,
exchange_rate, layout, tags
