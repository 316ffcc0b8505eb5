-- Every key that the scope holds.
select distinct {{include "group_columns.sql" .}} from {{totals .Scope}}
