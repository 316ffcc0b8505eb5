-- Parses $1 without running it. Anything but select statements gives an error object.
select json_serialize_sql($1::varchar)::varchar
