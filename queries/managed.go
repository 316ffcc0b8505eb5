package queries

// computeGroups lists how the names start of the resource groups in which a service runs machines of its own.
func computeGroups() []string { return []string{"databricks-rg-", "mc_", "azurebatch-"} }

// managedGroups adds those in which a service keeps anything else.
func managedGroups() []string {
	return append(computeGroups(), "azurebackuprg_", "synapseworkspace-managedrg-")
}
