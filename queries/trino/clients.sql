-- The clients in the lake. It reads no file.
select distinct client from "lines$partitions" order by 1
