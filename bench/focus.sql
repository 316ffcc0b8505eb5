-- The generated EA month under the FOCUS 1.0 columns that Azure fills for such usage.
select
    cost as BilledCost, '/providers/Microsoft.Billing/billingAccounts/' || BillingAccountId as BillingAccountId, BillingAccountName,
    BillingCurrencyCode as BillingCurrency, date_trunc('month', day) + interval 1 month as BillingPeriodEnd,
    date_trunc('month', day)::timestamp as BillingPeriodStart, ChargeType as ChargeCategory, '' as ChargeClass,
    ProductName as ChargeDescription, 'Usage-Based' as ChargeFrequency, day + interval 1 day as ChargePeriodEnd, day as ChargePeriodStart,
    '' as CommitmentDiscountId, '' as CommitmentDiscountStatus, '' as CommitmentDiscountType, amount as ConsumedQuantity,
    cost as ContractedCost, price as ContractedUnitPrice, cost as EffectiveCost, cost as ListCost, price as ListUnitPrice,
    'Standard' as PricingCategory, amount as PricingQuantity, UnitOfMeasure as PricingUnit, 'Microsoft' as ProviderName, PublisherName,
    ResourceLocationNormalized as RegionId, ResourceLocation as RegionName, lower(ResourceId) as ResourceId, ResourceName,
    MeterCategory as ServiceName, '/subscriptions/' || SubscriptionId as SubAccountId, SubscriptionName as SubAccountName,
    '{' || Tags || '}' as Tags, AccountName as x_AccountName, AccountOwnerId as x_AccountOwnerId, cost as x_BilledCostInUsd,
    price as x_BilledUnitPrice, BillingAccountId as x_BillingAccountId, 1::decimal(38, 18) as x_BillingExchangeRate,
    BillingProfileId as x_BillingProfileId, CostCenter as x_CostCenter, '' as x_CustomerName, cost as x_EffectiveCostInUsd,
    price as x_EffectiveUnitPrice, UnitOfMeasure as x_PricingUnitDescription, ResourceGroup as x_ResourceGroupName,
    AdditionalInfo as x_SkuDetails, MeterCategory as x_SkuMeterCategory, MeterId as x_SkuMeterId, MeterName as x_SkuMeterName,
    MeterSubCategory as x_SkuMeterSubcategory, OfferId as x_SkuOfferId, PartNumber as x_SkuPartNumber, MeterRegion as x_SkuRegion
from (
    select
        *, strptime("Date", '%m/%d/%Y') as day, CostInBillingCurrency::decimal(38, 18) as cost,
        Quantity::decimal(38, 18) as amount, EffectivePrice::decimal(38, 18) as price
    from read_csv(getvariable('source'), all_varchar = true)
)
