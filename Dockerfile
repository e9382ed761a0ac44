FROM node:22-bookworm-slim AS base
WORKDIR /app

FROM base AS build
# The dependencies come first, so that a change to the source keeps this layer.
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM base
ENV NODE_ENV=production
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/bin bin
COPY --from=build /app/dist dist
COPY --from=build /app/examples/permit examples/permit
USER node
EXPOSE 8080
ENTRYPOINT ["node", "bin/caseline.js"]
CMD ["--help"]
