-- One basis, for the lake's other users. It runs with their rights, so the cluster's row filters hold.
create or replace view {{.Name}} security invoker as
select {{names columns}}, client from lines where basis = {{text .Basis}}
