-- A row if the scope holds a line of a reservation or savings plan.
select 1 from {{totals .}} where {{include "savings/committed.sql" nil}} limit 1
