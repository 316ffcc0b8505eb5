-- One basis, for the lake's other users. It runs with their rights, so the cluster's row filters hold.
create or replace view {{.Name}} security invoker as
select {{include "trino/cost_columns.sql" nil}}, client from lines where basis = {{text .Basis}}
