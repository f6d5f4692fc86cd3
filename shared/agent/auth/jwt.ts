// Loaded on first use. Naming the two functions keeps the rest of jose out of the bundle.
export { createRemoteJWKSet, jwtVerify } from 'jose';
