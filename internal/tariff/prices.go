package tariff

import (
	"github.com/shopspring/decimal"

	"spend/internal/bill"
)

const (
	// ListCurrency is the currency of every list price.
	ListCurrency bill.Currency = "USD"
	// ListDate is when the list prices were gathered.
	ListDate = "December 2026"
)

// Meter is something with one price. Data flows have a Tier and no Runtime; Spark has neither.
type Meter struct {
	Family  Family
	Runtime Runtime
	Tier    Tier
}

// ListPrices gives pay-as-you-go prices for one Family.Unit: one activity run, not a thousand.
// Data flow prices are those of East US and Spark's that of West Europe.
func ListPrices() map[Meter]bill.Money {
	usd := func(price string) bill.Money { return bill.MoneyOf(decimal.RequireFromString(price)) }
	return map[Meter]bill.Money{
		{Orchestration, Azure, ""}:            usd("0.001"),
		{Orchestration, ManagedVNet, ""}:      usd("0.001"),
		{Orchestration, SelfHosted, ""}:       usd("0.0015"),
		{CloudMovement, Azure, ""}:            usd("0.25"),
		{CloudMovement, ManagedVNet, ""}:      usd("0.25"),
		{SelfHostedMovement, SelfHosted, ""}:  usd("0.10"),
		{PipelineActivity, Azure, ""}:         usd("0.005"),
		{PipelineActivity, ManagedVNet, ""}:   usd("1"),
		{PipelineActivity, SelfHosted, ""}:    usd("0.002"),
		{ExternalActivity, Azure, ""}:         usd("0.00025"),
		{ExternalActivity, ManagedVNet, ""}:   usd("1"),
		{ExternalActivity, SelfHosted, ""}:    usd("0.0001"),
		{DataFlowVCore, "", General}:          usd("0.27325"),
		{DataFlowVCore, "", MemoryOptimized}:  usd("0.34275"),
		{DataFlowVCore, "", ComputeOptimized}: usd("0.19225"),
		{SparkVCore, "", ""}:                  usd("0.1546"),
	}
}
