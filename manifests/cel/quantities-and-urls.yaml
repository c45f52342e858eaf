# The quantity and URL libraries.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: samples.matrix.example.com
spec:
  group: matrix.example.com
  scope: Namespaced
  names: {kind: Sample, plural: samples}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                size: {type: string, maxLength: 20}
                link: {type: string, maxLength: 80}
              x-kubernetes-validations:
                - rule: "[quantity(self.link)].size() == 0"
                - rule: "[quantity(self.size).asInteger()].size() == 0"
                - rule: "[url(self.size)].size() == 0"
                - rule: "0 < 0"
                  messageExpression: "string(quantity(self.size).compareTo(quantity('1536Mi')))"
                - rule: "1 < 0"
                  messageExpression: "string(quantity(self.size).asApproximateFloat())"
                - rule: "2 < 0"
                  messageExpression: "string(quantity('1k').sub(1).asInteger())"
                - rule: "3 < 0"
                  messageExpression: "string(sign(quantity('-1m')))"
                - rule: "4 < 0"
                  messageExpression: "string(url(self.link).getHostname())"
                - rule: "5 < 0"
                  messageExpression: "string(url(self.link).getPort())"
                - rule: "6 < 0"
                  messageExpression: "string(url(self.link).getEscapedPath())"
                - rule: "7 < 0"
                  messageExpression: "string(url(self.link).getQuery()['x'][1])"
---
apiVersion: matrix.example.com/v1
kind: Sample
metadata:
  name: sample
spec: {size: 1.5Gi, link: "https://me@[::1]:8443/a b?x=1&x=2#top"}
