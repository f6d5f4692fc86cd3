import { defineAgent } from 'surehand/agent';
import placeOrder from './place-order.js';

export default defineAgent({
  tools: [placeOrder],
  // A run lasts until every question has expired whose user has left.
  limits: { confirmationSeconds: 20 },
});
