# Errors in the conversion settings.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: idles.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Idle, plural: idles}
  conversion:
    strategy: None
    webhook:
      conversionReviewVersions: [v1]
      clientConfig: {url: "https://example.com"}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: unwireds.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Unwired, plural: unwireds}
  conversion: {strategy: Webhook}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: leakys.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Leaky, plural: leakys}
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v2, v2]
      clientConfig: {url: "http://me@example.com?q#f"}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: losts.matrix.example.com}
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Lost, plural: losts}
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig: {service: {name: a, port: 0, path: "a//B"}}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
