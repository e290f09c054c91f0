/* The cities of a tour: their distances, each one's likely neighbours, and a first tour.
 * Cities are numbered as in `plane.sites`. Memory is linear, apart from a given matrix. */
#ifndef ANNEAL_CITIES_H
#define ANNEAL_CITIES_H

#include "plane.h"

enum { ANNEAL_LINKS = 10 };

/* A city's links are shortest first, and end with one of infinite length. */
typedef struct {
    double length;
    int city;
} anneal_link;

typedef enum { ANNEAL_EXACT, ANNEAL_ROUNDED, ANNEAL_MATRIX } anneal_metric;

typedef struct {
    int n;
    anneal_metric metric;
    const double *matrix;
    anneal_plane plane;
    anneal_link *links;
    int *twin;      /* by name, the next point of the input at the same place, or 0 */
    double spacing; /* the typical distance to a near neighbour */
} anneal_cities;

ANNEAL_INLINE double anneal_distance(const anneal_cities *cities, anneal_metric metric, int a,
                                     int b) {
    if (metric == ANNEAL_MATRIX) return cities->matrix[(size_t)a * (size_t)cities->n + (size_t)b];
    const double *p = cities->plane.sites[a].at, *q = cities->plane.sites[b].at;
    double distance = sqrt((p[0] - q[0]) * (p[0] - q[0]) + (p[1] - q[1]) * (p[1] - q[1]));
    return metric == ANNEAL_ROUNDED ? (double)(int64_t)(distance + 0.5) : distance;
}

/* Whether two cities may be less than `bound` apart: a test that needs no square root. */
ANNEAL_INLINE int anneal_may_be_within(const anneal_cities *cities, anneal_metric metric, int a,
                                       int b, double bound) {
    const double *p = cities->plane.sites[a].at, *q = cities->plane.sites[b].at;
    bound += metric == ANNEAL_ROUNDED ? 0.5 : 0;
    return metric == ANNEAL_MATRIX ||
           (p[0] - q[0]) * (p[0] - q[0]) + (p[1] - q[1]) * (p[1] - q[1]) < bound * bound;
}

static inline anneal_link *anneal_links_of(const anneal_cities *cities, int city) {
    return cities->links + (size_t)city * (ANNEAL_LINKS + 1);
}

/* Makes one city of all the points at one place, which would otherwise fill each other's links.
 * `table` is 2 * count zeros. */
static inline void anneal_found_cities(anneal_cities *cities, int count, const double *points,
                                       int *table) {
    anneal_site *sites = cities->plane.sites;
    cities->n = 0;
    for (int name = 0; name < count; name++) {
        anneal_site site = {{points[2 * name] + 0.0, points[2 * name + 1] + 0.0}, name};
        uint64_t bits[2];
        memcpy(bits, site.at, sizeof bits);
        anneal_random hash = {bits[0]};
        hash.state = anneal_bits(&hash) ^ bits[1];
        int64_t slot = anneal_below(&hash, 2 * count);
        while (table[slot] && memcmp(sites[table[slot] - 1].at, bits, sizeof bits))
            slot = (slot + 1) % (2 * count);
        if (table[slot]) {
            int first = sites[table[slot] - 1].name;
            cities->twin[name] = cities->twin[first];
            cities->twin[first] = name;
        } else {
            sites[cities->n++] = site;
            table[slot] = cities->n;
        }
    }
}

/* Adds a link in order, unless it is there already or the list is full of shorter ones. */
static inline void anneal_add_link(anneal_cities *cities, int city, int other) {
    anneal_link *links = anneal_links_of(cities, city);
    anneal_link link = {anneal_distance(cities, cities->metric, city, other), other};
    int i = ANNEAL_LINKS - 1;
    if (link.length >= links[i].length) return;
    for (int k = 0; k < ANNEAL_LINKS; k++)
        if (links[k].city == other) return;
    for (; i > 0 && links[i - 1].length > link.length; i--) links[i] = links[i - 1];
    links[i] = link;
}

/* The nearest cities alone would never lead out of a cluster, so each quadrant gets a say. */
static inline void anneal_link_in_plane(anneal_cities *cities, int city) {
    anneal_shortlist lists[5];
    for (int k = 0; k < 5; k++)
        lists[k] = anneal_shortlist_for(k < 4 ? ANNEAL_PER_QUADRANT : ANNEAL_NEAREST);
    anneal_plane_gather(&cities->plane, 1, city, lists);
    for (int k = 4; k >= 0; k--)
        for (int i = 0; i < lists[k].count; i++) anneal_add_link(cities, city, lists[k].site[i]);
}

/* A matrix has no quadrants. Instead, after the nearest few, each link goes to the nearest city
 * that no linked one is much nearer to. `hidden` is scratch. */
static inline void anneal_link_in_matrix(anneal_cities *cities, int city, int *hidden) {
    const anneal_metric metric = ANNEAL_MATRIX;
    anneal_shortlist nearest = anneal_shortlist_for(ANNEAL_NEAREST);
    for (int other = 0; other < cities->n; other++) {
        hidden[other] = other == city;
        if (other != city)
            anneal_offer(&nearest, other, anneal_distance(cities, metric, city, other));
    }
    for (int i = 0; i < nearest.count; i++) anneal_add_link(cities, city, nearest.site[i]);
    for (int linked = nearest.site[0], count = nearest.count; count < ANNEAL_LINKS; count++) {
        anneal_shortlist next = anneal_shortlist_for(1);
        hidden[linked] = 1;
        for (int other = 0; other < cities->n; other++) {
            double distance = anneal_distance(cities, metric, city, other);
            hidden[other] |= anneal_distance(cities, metric, linked, other) < 0.8 * distance;
            anneal_offer(&next, other, distance + 1e200 * hidden[other]);
        }
        if (hidden[linked = next.site[0]]) return;
        anneal_add_link(cities, city, linked);
    }
}

static inline void anneal_link_cities(anneal_cities *cities, int *scratch) {
    const anneal_link end = {INFINITY, -1};
    double sum = 0;
    for (int city = 0; city < cities->n; city++) {
        anneal_link *links = anneal_links_of(cities, city);
        for (int k = 0; k <= ANNEAL_LINKS; k++) links[k] = end;
        if (cities->n <= ANNEAL_LINKS + 1) {
            for (int other = 0; other < cities->n; other++)
                if (other != city) anneal_add_link(cities, city, other);
        } else if (cities->metric == ANNEAL_MATRIX) {
            anneal_link_in_matrix(cities, city, scratch);
        } else {
            anneal_link_in_plane(cities, city);
        }
        int k = cities->n > 2;
        while (links[k].length == 0 && links[k + 1].city >= 0) k++;
        sum += links[k].city < 0 ? 0 : links[k].length;
    }
    cities->spacing = sum > 0 ? sum / cities->n : 1;
}

static inline double anneal_tour_length(const anneal_cities *cities, const int *order) {
    double length = 0;
    for (int i = 0; i < cities->n && cities->n > 1; i++)
        length +=
            anneal_distance(cities, cities->metric, order[i ? i - 1 : cities->n - 1], order[i]);
    return length;
}

/* Goes from `city` always to the nearest city not yet visited. `visited` is scratch. */
static inline void anneal_nearest_tour(anneal_cities *cities, int city, int *order, int *visited) {
    anneal_plane *plane = &cities->plane;
    int n = cities->n, in_plane = cities->metric != ANNEAL_MATRIX;
    memset(visited, 0, (size_t)n * sizeof(int));
    for (size_t k = 0; in_plane && k < anneal_node_count(n); k++)
        plane->nodes[k].unvisited = plane->nodes[k].end - plane->nodes[k].begin;
    for (int i = 0; i < n; i++) {
        anneal_shortlist next = anneal_shortlist_for(1);
        visited[order[i] = city] = 1;
        if (in_plane) {
            for (int k = plane->leaf[city]; k; k /= 2) plane->nodes[k].unvisited--;
            const anneal_link *links = anneal_links_of(cities, city);
            for (int k = 0; k < ANNEAL_NEAREST && links[k].city >= 0 && !next.count; k++)
                if (!visited[links[k].city]) anneal_offer(&next, links[k].city, 0);
            if (!next.count) anneal_plane_nearest(plane, 1, plane->sites[city].at, visited, &next);
        } else {
            for (int other = 0; other < n; other++)
                if (!visited[other])
                    anneal_offer(&next, other, anneal_distance(cities, ANNEAL_MATRIX, city, other));
        }
        city = next.site[0];
    }
}

#endif
