-- A selection for usage.sql: the purchases, each kind apart.
select *, resource as holder, concat_ws(' ', subscription, commitment, frequency) as part
from {{totals .}}
where charge_type = 'Purchase'
