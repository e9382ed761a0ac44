type: object
required: [id, amount, card]
properties:
  id: { type: string, readOnly: true }
  card: { type: string, writeOnly: true }
  amount: { type: number, minimum: 0, exclusiveMinimum: true }
  currency: { $ref: "../openapi.yaml#/components/schemas/Currency" }
  note: { type: string, nullable: true }
  refundOf: { $ref: "charge.yaml" }
