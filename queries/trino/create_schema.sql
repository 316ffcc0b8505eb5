create schema if not exists "{{.}}"
