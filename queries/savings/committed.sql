{{/* True of the lines of reservations and savings plans. */ -}}
(pricing_model in ('Reservation', 'SavingsPlan') or charge_type like 'Unused%')
{{- /* no line end */ -}}
