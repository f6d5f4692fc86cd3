import { startShop } from './shop.js';

const { url } = await startShop(Number(process.env.PORT ?? 3000));
console.log(`The shop is ready at ${url}`);
