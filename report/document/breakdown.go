package document

func (w writer) services() *section {
	s := &section{title: "Where the money goes"}
	if len(w.Services.Lines) > 1 {
		s.add(w.comparison("Service", w.Services))
	}
	if len(w.Subscriptions.Lines) > 1 {
		s.add(w.comparison("Subscription", w.Subscriptions))
	}
	if len(s.body) == 0 {
		return nil
	}
	s.lead = when(w.material(w.Refunds), "A refund counts against the service that it was for, and can hide a rise there.")
	return s
}
