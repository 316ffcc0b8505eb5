package document

func (w writer) platform() *section { return nil }
func (w writer) actions() *section  { return nil }
func (w writer) followUp() *section { return nil }
