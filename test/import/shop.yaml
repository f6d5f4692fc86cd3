openapi: 3.0.3
info: { title: Shop, version: '1' }
security: [{ bearer: [] }]
paths:
  /orders:
    get:
      operationId: listOrders
      summary: List orders
      parameters:
        - { name: customerId, in: query, schema: { type: string } }
        - { name: limit, in: query, schema: { type: integer, default: 20 } }
        - { name: X-Tenant, in: header, schema: { type: string } }
      responses:
        '200':
          description: The orders
          content:
            application/json:
              schema: { type: array, items: { $ref: '#/components/schemas/Order' } }
    post:
      operationId: createOrder
      summary: Place an order
      parameters:
        - { name: Idempotency-Key, in: header, schema: { type: string } }
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: '#/components/schemas/Order' }
      responses:
        '201': { $ref: '#/components/responses/Order' }
  /orders/{orderId}:
    parameters:
      - { name: orderId, in: path, required: true, schema: { type: string } }
    get:
      operationId: getOrder
      summary: Show an order
      responses:
        '200': { $ref: '#/components/responses/Order' }
    delete:
      operationId: cancelOrder
      summary: Cancel an order
      responses:
        '204': { description: Cancelled }
  /orders/{orderId}/refunds:
    post:
      operationId: refundOrder
      summary: Refund an order
      parameters:
        - { name: orderId, in: path, required: true, schema: { type: string, example: A-17 } }
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [amount]
              properties:
                amount: { type: number }
                reason: { type: string }
                notify: { type: boolean, default: true }
      responses:
        '200': { description: Refunded }
components:
  securitySchemes:
    bearer: { type: http, scheme: bearer }
  responses:
    Order:
      description: An order
      content:
        application/json:
          schema: { $ref: '#/components/schemas/Order' }
  schemas:
    Order:
      type: object
      required: [id, customerId, item]
      additionalProperties: true
      properties:
        id: { type: string, readOnly: true }
        status: { type: string, readOnly: true }
        customerId: { type: string }
        item: { type: string }
