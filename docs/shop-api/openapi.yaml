# The tutorial's sample API. shop.ts serves it.
openapi: 3.1.0
info: { title: Shop, version: '1' }
servers: [{ url: 'http://127.0.0.1:3000' }]
security: [{ bearer: [] }]
paths:
  /products:
    get:
      operationId: listProducts
      summary: Lists the products for sale.
      responses:
        '200': { description: The products }
  /orders:
    get:
      operationId: listOrders
      summary: Lists orders.
      parameters:
        - { name: customerId, in: query, schema: { type: string } }
      responses:
        '200':
          description: The orders
          content:
            application/json:
              schema: { type: array, items: { $ref: '#/components/schemas/Order' } }
  /pickups:
    post:
      operationId: bookPickup
      summary: Books a courier to collect an order.
      parameters:
        - { name: Idempotency-Key, in: header, schema: { type: string } }
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [orderId]
              properties:
                orderId: { type: string }
      responses:
        '200': { $ref: '#/components/responses/Made' }
  /pickups/{id}:
    delete:
      operationId: cancelPickup
      summary: Cancels a pickup, if it is still booked.
      parameters:
        - { name: id, in: path, required: true, schema: { type: string } }
      responses:
        '200': { description: It is cancelled }
  /refunds:
    post:
      operationId: createRefund
      summary: Pays money back. Each request makes another refund.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [orderId, cents]
              properties:
                orderId: { type: string }
                cents: { type: integer }
                reference: { type: string }
      responses:
        '200': { $ref: '#/components/responses/Made' }
        '402': { description: The card cannot take a refund }
  /refunds/{reference}:
    get:
      operationId: getRefund
      summary: Finds a refund by its reference.
      parameters:
        - { name: reference, in: path, required: true, schema: { type: string } }
      responses:
        '200': { $ref: '#/components/responses/Made' }
        '404': { description: There is none }
components:
  securitySchemes:
    bearer: { type: http, scheme: bearer }
  responses:
    Made:
      description: The record
      content:
        application/json:
          schema: { type: object, required: [id], properties: { id: { type: string } } }
  schemas:
    Order:
      type: object
      required: [id, customerId, item, cents, ageInDays, isRefunded]
      properties:
        id: { type: string }
        customerId: { type: string }
        item: { type: string }
        cents: { type: integer }
        ageInDays: { type: integer }
        isRefunded: { type: boolean }
