select column_name, column_type from (describe from query({{text .}}))
