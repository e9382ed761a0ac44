openapi: 3.0.3
info: { title: Bank, version: "1" }
paths:
  /charges:
    post:
      operationId: createCharge
      summary: Charge a card
      parameters:
        - { name: Idempotency-Key, in: header, required: true, schema: { type: string } }
      requestBody:
        required: true
        content:
          application/json: { schema: { $ref: "schemas/charge.yaml" } }
      responses:
        "201":
          description: Charged
          content:
            application/json: { schema: { $ref: "schemas/charge.yaml" } }
  /accounts/{iban}/entries:
    parameters:
      - { name: iban, in: path, required: true, schema: { type: string } }
    get:
      operationId: listEntries
      parameters:
        - { name: kinds, in: query, schema: { type: array, items: { type: string } } }
        - { name: ids, in: query, explode: false, schema: { type: array, items: { type: integer } } }
        - { name: filter, in: query, style: deepObject, schema: { type: object } }
        - $ref: "#/components/parameters/branch"
      responses:
        "200":
          description: The entries
          content:
            application/json:
              schema:
                type: array
                items: { type: object, properties: { id: { type: integer, format: int64 } } }
    delete:
      responses:
        "204": { description: Cleared }
  /mandates:
    post:
      operationId: signMandate
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema: { type: object }
            encoding: { holder: { style: deepObject, explode: true } }
      responses:
        "200":
          description: The signed form
          content:
            application/pdf: { schema: { type: string, format: binary } }
  /proofs:
    post:
      operationId: addProof
      requestBody:
        content:
          multipart/form-data:
            schema:
              type: object
              properties: { title: { type: string }, scan: { type: string, format: binary } }
      responses:
        "200":
          description: A confirmation
          content:
            text/plain: { schema: { type: string } }
components:
  parameters:
    branch: { name: X-Branch, in: header, schema: { type: integer } }
  schemas:
    Currency: { type: string, enum: [EUR, GBP] }
