# `npm run check:package` reads this file. It runs the two npm commands, the entry point and the health check.

FROM node:24-trixie AS build
WORKDIR /src
COPY . .
RUN npm run package

FROM node:24-trixie-slim
RUN --mount=type=bind,from=build,source=/src,target=/src --mount=type=cache,target=/root/.npm \
    npm install --prefix /opt/studio --loglevel=error --no-audit --no-fund /src/studio-*.tgz
RUN install --directory --owner=node --group=node --mode=700 /var/lib/studio

ENV PATH=/opt/studio/node_modules/.bin:$PATH
ENV STUDIO_DATA=/var/lib/studio
ENV STUDIO_HOST=0.0.0.0
ENV PORT=3000

# This is the user `node`. Kubernetes can tell that it is not root only from a number.
USER 1000:1000
WORKDIR /var/lib/studio
VOLUME /var/lib/studio
EXPOSE 3000

HEALTHCHECK --interval=15s --timeout=10s --start-period=2m \
    CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT}/api/health`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["/opt/studio/node_modules/.bin/studio"]
CMD ["start"]
