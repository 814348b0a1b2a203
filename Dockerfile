FROM node:20-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm pack --pack-destination /tmp

FROM node:20-bookworm-slim
RUN --mount=from=build,source=/tmp,target=/packed \
    npm install --global /packed/handrail-*.tgz && install -d -o node -g node -m 700 /data
USER node
ENV HANDRAIL_HOST=0.0.0.0 HANDRAIL_DATA_DIR=/data
VOLUME /data
EXPOSE 3000
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:3000/api/health').then((answer) => process.exit(answer.ok ? 0 : 1))"]
CMD ["handrail-server"]
