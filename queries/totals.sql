-- The cost of a scope.
select cast(sum(cost) as varchar) from {{totals .}}
